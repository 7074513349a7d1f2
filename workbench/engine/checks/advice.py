"""What a check gives: a finding, what is done about it by default, and the user's other choices."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from workbench.engine.data.findings import Finding
from workbench.engine.data.recipe.step import Step
from workbench.engine.data.roles import ChosenColumn, role_word
from workbench.engine.data.table import Column, Role, Table


@dataclass(frozen=True)
class Advice(Finding):
    fixes: dict[str, Step] = field(default_factory=dict)
    """By the words on each one's button, the best first."""
    mend: Callable[[Table], Table] | None = None
    """The change that every run gets without asking."""

    @property
    def finding(self) -> Finding:
        return Finding(self.kind, self.title, self.text, self.columns, self.serious)


def names_of(columns: Sequence[Column]) -> tuple[str, ...]:
    return tuple(column.name for column in columns)


def noun_of(target: Column) -> str:
    """Return "class" or "target", whichever a finding should say."""
    return role_word(Role.CLASS, target.task)


def open_predictors(table: Table) -> list[Column]:
    """The predictors that a check may leave out, because the user has not chosen their role."""
    return [column for column in table.predictors if not isinstance(column, ChosenColumn)]


def giving_role(names: Collection[str], role: Role) -> Callable[[Table], Table]:
    """A `mend` that gives these columns a role, as a guess that the user can override."""

    def mend(table: Table) -> Table:
        columns = (replace(c, role=role) if c.name in names else c for c in table.columns)
        return replace(table, columns=tuple(columns))

    return mend
