"""Tables as plain Python values, to compare with what a test expects."""

from workbench.engine.data.table import Kind


def cells(column):
    """Numbers as floats, labels and dates as text, gaps as None."""
    numeric = column.kind is Kind.NUMERIC
    return [
        None if gap else float(column.values[row]) if numeric else column.text(row)
        for row, gap in enumerate(column.is_missing)
    ]


def contents(table):
    return {column.name: cells(column) for column in table.columns}
