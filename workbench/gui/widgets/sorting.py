"""The order of a result table's rows."""

from workbench.report.document import Interval, Name, Number, Row, Table


def sorted_rows(table: Table, order: tuple[int, bool] | None) -> list[Row]:
    """Sorted by a column, falling or not. Rows with nothing there come last, and then the means."""
    if not order:
        return list(table.rows)
    column, falling = order
    keyed: list[tuple[tuple[float, float, str], Row]] = []
    rest, end = [], len(table.rows) - table.has_means
    for row in table.rows[:end]:
        whole = len(row) == len(table.header)
        cell = row[column] if whole or column < max(len(row) - 1, 1) else ""
        cell = cell.low if isinstance(cell, Interval) else cell
        if isinstance(cell, Number) and cell.defined:
            keyed.append(((0, cell.value, ""), row))
        elif isinstance(cell, Name) and cell.ticked is not None:  # Ticked rows lead.
            keyed.append(((not cell.ticked, len(keyed), ""), row))
        elif not isinstance(cell, Number) and str(cell):
            keyed.append(((0, 0, str(cell).casefold()), row))
        else:
            rest.append(row)
    keyed.sort(key=lambda pair: pair[0], reverse=falling)
    return [*(row for _, row in keyed), *rest, *table.rows[end:]]
