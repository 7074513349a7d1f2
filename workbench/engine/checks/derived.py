"""Predictors that the recipe made from the target, or from what it made the target from."""

from collections.abc import Iterator

from workbench.engine.checks.advice import Advice, giving_role, names_of, noun_of
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.data.recipe.origins import share_an_origin
from workbench.engine.data.recipe.step import Step
from workbench.engine.data.roles import ChosenColumn
from workbench.engine.data.table import Column, Role, Table
from workbench.engine.data.wording import listed


def numbers_tied_to_class(table: Table, target: Column) -> Iterator[Advice]:
    """It comes before the search for groups, which would take a binned score for an id."""
    return _tied([c for c in table.with_role(Role.PREDICTOR) if not c.labels], target)


def labels_tied_to_class(table: Table, target: Column) -> Iterator[Advice]:
    """It comes after that search, since names that hold the class may also mark replicates."""
    return _tied([c for c in table.with_role(Role.PREDICTOR) if c.labels], target)


def _tied(columns: list[Column], target: Column) -> Iterator[Advice]:
    tied = [c for c in columns if (c.origins or target.origins) and share_an_origin(c, target)]
    noun = noun_of(target)
    title = f"A column shares its source with the {noun}"

    def evidence(names: tuple[str, ...]) -> str:
        return f"The {noun} '{target.name}' comes from the same values as {listed(names)}."

    if names := names_of([c for c in tied if not isinstance(c, ChosenColumn)]):
        subject = "that column is" if len(names) == 1 else "those columns are"
        text = f"{evidence(names)} That would make every score too good, so {subject} left out."
        fixes: dict[str, Step] = {"Use as predictor": SetRole(names, "predictor")}
        yield Advice("giveaway", title, text, names, True, fixes, giving_role(names, Role.LEFT_OUT))
    if names := names_of([c for c in tied if isinstance(c, ChosenColumn)]):
        text = (
            f"{evidence(names)} You chose to predict from them, so the scores are too good unless "
            f"they are known before the {noun} is."
        )
        yield Advice(
            "giveaway", title, text, names, True, {"Leave out": SetRole(names, "left-out")}
        )
