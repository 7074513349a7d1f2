"""Small tables, written out in a test."""

import numpy as np

from workbench.engine.data.table import Column, Kind, Table


def column(name, cells):
    """Nominal if any cell is a string. None is a gap."""
    if isinstance(cells, Column):
        return cells
    if not any(isinstance(cell, str) for cell in cells):
        return Column(name, Kind.NUMERIC, np.array(cells, float))
    codes = {
        label: code for code, label in enumerate(dict.fromkeys(c for c in cells if c is not None))
    }
    return Column(name, Kind.NOMINAL, np.array([codes.get(c) for c in cells], float), tuple(codes))


def dates(name, *moments):
    parsed = np.array(moments, "datetime64[s]")
    return Column(name, Kind.DATE, np.where(np.isnat(parsed), np.nan, parsed.astype(np.int64)))


def text(name, cells):
    nominal = column(name, cells)
    return Column(name, Kind.TEXT, nominal.values, nominal.labels)


def table(columns=None, /, **more):
    named = {**(columns or {}), **more}
    return Table("test", tuple(column(name, cells) for name, cells in named.items()))


def cells(table, name):
    return [table.column(name).text(row) for row in range(table.rows)]


def roles(table):
    return {column.name: column.role.value for column in table.columns}
