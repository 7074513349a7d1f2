"""AdaBoost's rounds."""

from collections.abc import Iterator

from workbench.engine.learners.adaboost import WeightedVote
from workbench.engine.learners.column_rule import ColumnRule
from workbench.report.document import Name, Paragraph, Row, Table, number
from workbench.report.models.registry import ModelPart, Setting, Submodels, model_parts, shows
from workbench.report.models.trees import with_text


@shows(WeightedVote)
def weighted_vote(model: WeightedVote, setting: Setting) -> Iterator[ModelPart]:
    yield Paragraph(model.explanation)
    if len(model.models) == 1:
        yield from model_parts(model.models[0], setting)
        return
    yield _rounds(model, setting)
    if trees := [one for one in model.models if not isinstance(one, ColumnRule)]:
        yield Submodels("Round", len(trees), lambda at: with_text(trees[at].outline(setting.words)))


def _rounds(model: WeightedVote, setting: Setting) -> Table:
    rows: list[Row] = []
    for at, (one, weight) in enumerate(zip(model.models, model.weights.tolist(), strict=True)):
        if isinstance(one, ColumnRule):
            votes = zip(one.premises(setting.words), one.shares, one.rows, strict=True)
            what = ";  ".join(
                f"{premise} → {setting.words.classes[shares.argmax()]}"
                for premise, shares, covered in votes
                if covered
            )
        else:
            what = f"A tree of {one.leaves:,} {'leaf' if one.leaves == 1 else 'leaves'}"
        rows.append((Name(what, at, what), number(at + 1), number(weight, ".2f")))
    caption = "The class with the greatest total weight wins."
    return Table("Rounds", ("Vote", "Round", "Weight"), rows, caption)
