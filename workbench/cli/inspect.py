"""Show how a file is read: its columns, its class, and every guess and repair."""

from argparse import ArgumentParser, Namespace

from workbench.cli.common import add_file_options, add_role_options, open_table
from workbench.cli.printing import print_json, print_notes, print_table
from workbench.engine.data.table import Role
from workbench.engine.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    add_file_options(parser)
    add_role_options(parser)


def run(arguments: Namespace) -> None:
    from workbench.engine.data.roles import assign_roles, choose_role, guess_roles
    from workbench.engine.data.wording import counted

    table = open_table(arguments).table
    for name, role in ((arguments.target, Role.CLASS), (arguments.group, Role.GROUP)):
        if name is not None:
            table = choose_role(table, (name,), role)
    try:
        table = assign_roles(table, target=arguments.target, group=arguments.group)
        notes = table.notes
    except UserError as unfit:  # A class that no run could use is still worth a look.
        table, notes = guess_roles(table), (*table.notes, str(unfit))
    target = table.with_role(Role.CLASS)[0].name
    keys = ("name", "kind", "role", "missing")
    columns = [(c.name, c.kind.value, c.role.value, c.missing) for c in table.columns]
    if arguments.json:
        described = [dict(zip(keys, column, strict=True)) for column in columns]
        print_json({"rows": table.rows, "target": target, "notes": notes, "columns": described})
    else:
        size = f"{counted(table.rows, 'row')}, {counted(len(columns), 'column')}"
        print(f"{table.name}: {size}. The class is '{target}'.\n")
        print_table(("Column", "Kind", "Role", "Missing"), columns)
        print_notes(notes)
