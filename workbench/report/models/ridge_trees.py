"""The members that a mixed pool has for a continuous target."""

from collections.abc import Iterator

from workbench.engine.data.wording import counted
from workbench.engine.pruning.ridge_tree import OnColumns, RidgeTree
from workbench.report.document import Paragraph
from workbench.report.models.registry import ModelPart, Setting, Submodels, model_parts, shows


@shows(RidgeTree)
def ridge_tree(model: RidgeTree, setting: Setting) -> Iterator[ModelPart]:
    yield Paragraph(
        "It adds up two parts. Part 1 is a linear formula, whose result is held between "
        f"{model.lowest:.6g} and {model.highest:.6g}. Part 2 is a tree, whose leaves hold the "
        "corrections to that result."
    )
    parts = model.plane, model.tree
    yield Submodels("Part", len(parts), lambda at: model_parts(parts[at], setting))


@shows(OnColumns)
def on_columns(model: OnColumns, setting: Setting) -> Iterator[ModelPart]:
    used, words = counted(len(model.columns), "column"), setting.words
    yield Paragraph(f"It uses the {used} that went best with the target in its training rows.")
    own = words._replace(columns=[words.columns[column] for column in model.columns], spreads=None)
    yield from model_parts(model.model, setting._replace(words=own))
