"""The roles that a file gives its own columns, as KEEL's and Orange's do."""

from collections.abc import Mapping
from dataclasses import replace

from workbench.engine.data.reading.reading import Reading
from workbench.engine.data.roles import choose_role
from workbench.engine.data.table import Role, Table
from workbench.engine.data.wording import listed

_NOTES = {
    Role.CLASS: "The file names {} as the target.",
    Role.GROUP: "The file groups its rows by {}.",
    Role.IDENTIFIER: "The file marks these as names of rows, not as predictors: {}.",
    Role.LEFT_OUT: "The file marks these as no predictors, so they are left out: {}.",
}


def with_declared_roles(table: Table, roles: Mapping[str, Role], reading: Reading) -> Table:
    """Of several classes the first is taken. The others are outcomes too, and so are left out."""
    if reading.as_typed:  # New rows take their roles from the model.
        return table
    present = {column.name for column in table.columns}
    roles = {name: role for name, role in roles.items() if name in present}
    classes = [name for name, role in roles.items() if role is Role.CLASS]
    roles |= dict.fromkeys(classes[1:], Role.LEFT_OUT)
    for role, note in _NOTES.items():
        if names := tuple(name for name in roles if roles[name] is role):
            table = choose_role(table, names, role)
            reading.notes.append(note.format(listed(names)))
    return replace(table, notes=tuple(reading.notes))
