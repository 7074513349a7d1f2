"""Show how a file is read: its columns, its class, and every guess and repair."""

from argparse import ArgumentParser, Namespace

from workbench.cli.common import add_file_options, add_role_options, open_table
from workbench.cli.printing import (
    findings_json,
    findings_text,
    print_json,
    print_notes,
    print_table,
)
from workbench.engine.data.table import Role
from workbench.engine.runtime.errors import UserError
from workbench.report.document import Row, Table, number


def add_arguments(parser: ArgumentParser) -> None:
    add_file_options(parser)
    add_role_options(parser)


def run(arguments: Namespace) -> None:
    from workbench.engine.checks.examine import assign_roles, examine
    from workbench.engine.data.roles import with_named_roles
    from workbench.engine.data.wording import counted

    table = with_named_roles(open_table(arguments).table, arguments.target, arguments.group)
    try:
        table = assign_roles(table)
        notes = table.notes
    except UserError as unfit:  # A class that no run could use is still worth a look.
        table, notes = examine(table).table, (*table.notes, str(unfit))
    target = table.with_role(Role.CLASS)[0].name
    keys = ("name", "kind", "role", "missing")
    columns = [(c.name, c.kind.value, c.role.value, c.missing) for c in table.columns]
    if arguments.json:
        described = [dict(zip(keys, column, strict=True)) for column in columns]
        about = {"rows": table.rows, "target": target, "notes": notes, "columns": described}
        print_json(about | {"findings": findings_json(table.findings)})
    else:
        size = f"{counted(table.rows, 'row')}, {counted(len(columns), 'column')}"
        print(f"{table.name}: {size}. The class is '{target}'.\n")
        rows: list[Row] = [(*words, number(missing)) for *words, missing in columns]
        print_table(Table("", ("Column", "Kind", "Role", "Missing"), rows, most_shown=len(rows)))
        if table.findings:
            print(findings_text(table.findings))
        print_notes(notes)
