"""Trees, alone and in forests, and rules."""

from collections.abc import Iterator

import numpy as np

from workbench.engine.data.privacy import WITHHELD
from workbench.engine.data.wording import counted, level_format
from workbench.engine.evaluation.plan import final_rows
from workbench.engine.learners.boosting import BoostedModel
from workbench.engine.learners.column_rule import ColumnRule
from workbench.engine.learners.outline import Outline
from workbench.engine.learners.regression.boosting import BoostedSum
from workbench.engine.learners.regression.m5 import M5Model
from workbench.engine.learners.regression.m5_outline import m5_outline, scored_inputs
from workbench.engine.learners.ripper import RuleList
from workbench.engine.learners.trees.model import Trees
from workbench.engine.pruning.oblique import ObliqueTree
from workbench.report.document import Figure, Name, Paragraph, Table, number, plot_of
from workbench.report.models.registry import Listing, ModelPart, Setting, Submodels, shows

_SHARES = "Each box has a test, the commonest class of its training rows, and a bar of all classes."
_STEPS = (
    "A leaf names the class whose score it raises most, and by how much. A missing number takes "
    "the lower branch."
)
_MEANS = "Each box has a test, the {} of the target in its training rows, and their number."
_CHANGES = "A leaf {} the prediction. A missing number takes the lower branch."
_FORMULAS = (
    "A leaf predicts by its formula, of which the constant and the largest terms are shown. The "
    "text has them in full."
)
_LEAF_HEIGHT, _FORMULA_HEIGHT, _MOST_HEIGHT = 48, 130, 528


def tree_figure(outline: Outline, reading: str, leaf_height: int = _LEAF_HEIGHT) -> Figure:
    from workbench.figures.tree import TreePlot

    leaves = f"{outline.leaves:,} {'leaf' if outline.leaves == 1 else 'leaves'}"
    caption = f"A tree of {leaves}. {reading} A plus sign marks a folded branch."
    height = 60 + min(leaf_height * outline.leaves, _MOST_HEIGHT)
    return Figure(caption, (plot_of(TreePlot, TreePlot.show_tree, outline),), height, title="Tree")


def with_text(outline: Outline, reading: str = _SHARES) -> list[ModelPart]:
    return [tree_figure(outline, reading), Listing(outline.as_text)]


def _in_own_units(model: Trees, setting: Setting) -> tuple[Trees, str]:
    """Return the trees as they are to be shown, and how to read them."""
    if not setting.log_scale:
        return model, _SHARES if setting.words.classes else _MEANS.format("mean")
    shares = model.shares.copy()
    shares["share"] = np.exp(shares["share"])
    return model._replace(shares=shares), _MEANS.format("geometric mean")


@shows(Trees)
def trees(model: Trees, setting: Setting) -> Iterator[ModelPart]:
    model, reading = _in_own_units(model, setting)
    if (count := len(model.roots)) == 1:
        yield from with_text(model.outline(setting.words), reading)
        return
    yield Paragraph(
        f"It averages {count:,} trees. A row that a tree drew twice counts twice there."
    )
    yield Submodels("Tree", count, lambda at: with_text(model.outline(setting.words, at), reading))


@shows(BoostedModel)
def boosted(model: BoostedModel, setting: Setting) -> Iterator[ModelPart]:
    count, result, training = len(model.trees.roots), setting.result, None
    if result and setting.steps:
        rows = result.plan.problem.samples.take(final_rows(result.plan, result.settings))
        training = setting.steps.apply(rows)

    def tree(at: int) -> list[ModelPart]:
        return with_text(model.outline(setting.words, at, training), _STEPS)

    yield Paragraph(f"It adds up the scores of {counted(count, 'tree')}.")
    yield Submodels("Tree", count, tree)


@shows(BoostedSum)
def boosted_sum(model: BoostedSum, setting: Setting) -> Iterator[ModelPart]:
    count, start, on_logs = len(model.trees.roots), model.start[0], setting.log_scale
    reading = _CHANGES.format("multiplies" if on_logs else "adds its amount to")

    def tree(at: int) -> list[ModelPart]:
        return with_text(model.steps_outline(setting.words, at, on_logs), reading)

    step = float(np.abs(model.trees.shares["share"]).max(initial=0))
    if on_logs:
        start, step = np.exp(start), np.exp(start) * step
    mean = f"{'geometric mean' if on_logs else 'mean'}, {start:{level_format(start, step)}}"
    yield Paragraph(
        f"It starts from the target's {mean}, and corrects it with {counted(count, 'tree')}."
    )
    yield Submodels("Tree", count, tree)


@shows(M5Model)
def model_tree(model: M5Model, setting: Setting) -> Iterator[ModelPart]:
    notes = ["A missing value counts as the training rows' mean or commonest label."]
    scored = scored_inputs(model)
    if sum(len(values) > 0 for values in model.inputs.label_values) > len(scored):
        notes.append("A condition in square brackets is 1 where it holds, and otherwise 0.")
    if scored:
        notes.append("A column of many labels enters by a score for each label, from its mean.")
    yield Paragraph(" ".join(notes))
    outline = m5_outline(model, setting.words)
    yield tree_figure(outline, _FORMULAS, _FORMULA_HEIGHT)
    yield Listing(outline.as_text)
    for at in scored:
        column = setting.words.columns[model.inputs.columns[at]].column
        if WITHHELD in column.labels:
            continue
        labels, scores = (*column.labels, "(missing)"), model.inputs.label_values[at]
        rows = [
            (Name(labels[label], label), number(scores[label], "+z.4f"))
            for label in np.argsort(-scores, kind="stable").tolist()
        ]
        caption = (
            "A label's score is how far its training rows lie above the mean, in standard "
            "deviations. That of a rare label is shrunk towards 0."
        )
        yield Table(f"Scores of {column.name}", ("Label", "Score"), rows, caption)


@shows(ObliqueTree)
def oblique(model: ObliqueTree, setting: Setting) -> Iterator[ModelPart]:
    tree, reading = _in_own_units(model.tree, setting)
    if len(model.projections):
        reading += " A projection is a weighted sum of centred columns."
    yield from with_text(model._replace(tree=tree).outline(setting.words), reading)


@shows(RuleList)
@shows(ColumnRule)
def rules(model: RuleList | ColumnRule, setting: Setting) -> Iterator[ModelPart]:
    words, rows = setting.words, []
    covers = zip(model.premises(words), model.shares, model.rows.tolist(), strict=True)
    for premise, shares, covered in covers:
        rows.append(
            (
                Name(premise, premise, premise),
                words.classes[shares.argmax()],
                number(covered),
                number(covered / model.rows.sum(), ".1%"),
                number(shares.max() if covered else None, ".1%"),
            )
        )
    meanings = (
        "",
        "The class that it predicts.",
        "The training rows for which it is the first rule that holds.",
        "Those rows as a share of all training rows.",
        "The share of those rows that have its class.",
    )
    caption = (
        "The first rule that holds for a row decides. The figures are those of the training rows, "
        "so expect a rule to be right less often on new ones."
    )
    header = ("Rule", "Class", "Rows", "Coverage", "Right")
    yield Table("Rules", header, rows, caption, meanings=meanings)
