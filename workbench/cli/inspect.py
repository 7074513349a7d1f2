"""Show how a file is read: its columns, its target, and every guess and repair."""

from argparse import ArgumentParser, Namespace

from workbench.cli.common import add_file_options, add_role_options, open_table, with_asked_roles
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
    from workbench.engine.data.roles import role_word
    from workbench.engine.data.wording import counted

    table = with_asked_roles(open_table(arguments), arguments).table
    try:
        table = assign_roles(table)
        notes = table.notes
    except UserError as unfit:  # A target that no run could use is still worth a look.
        table, notes = examine(table).table, (*table.notes, str(unfit))
    target = table.with_role(Role.CLASS)[0]
    if arguments.json:
        described = [
            {"name": c.name, "kind": c.kind.value, "role": c.role.value, "missing": c.missing}
            for c in table.columns
        ]
        about = {"rows": table.rows, "target": target.name, "task": target.task.value}
        print_json(
            about
            | {"notes": notes, "columns": described, "findings": findings_json(table.findings)}
        )
    else:
        size = f"{counted(table.rows, 'row')}, {counted(len(table.columns), 'column')}"
        named = f"The {role_word(Role.CLASS, target.task)} is '{target.name}'"
        print(f"{table.name}: {size}. {named}, so the task is {target.task}.\n")
        rows: list[Row] = [
            (c.name, c.kind.value, role_word(c.role, c.task), number(c.missing))
            for c in table.columns
        ]
        print_table(Table("", ("Column", "Kind", "Role", "Missing"), rows, most_shown=len(rows)))
        if table.findings:
            print(findings_text(table.findings))
        print_notes(notes)
