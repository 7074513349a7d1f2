"""Trees, alone and in forests, and rules."""

from collections.abc import Iterator

from workbench.engine.data.wording import counted
from workbench.engine.evaluation.plan import final_rows
from workbench.engine.learners.boosting import BoostedModel
from workbench.engine.learners.column_rule import ColumnRule
from workbench.engine.learners.outline import Outline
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
_LEAF_HEIGHT, _MOST_LEAVES_HIGH = 48, 11


def tree_figure(outline: Outline, reading: str = _SHARES) -> Figure:
    from workbench.figures.tree import TreePlot

    leaves = f"{outline.leaves:,} {'leaf' if outline.leaves == 1 else 'leaves'}"
    caption = f"A tree of {leaves}. {reading} A plus sign marks a folded branch."
    height = 60 + _LEAF_HEIGHT * min(outline.leaves, _MOST_LEAVES_HIGH)
    return Figure(caption, (plot_of(TreePlot, TreePlot.show_tree, outline),), height, title="Tree")


def one_of_many(outline: Outline, reading: str = _SHARES) -> list[ModelPart]:
    return [tree_figure(outline, reading), Listing(outline.as_text)]


@shows(Trees)
def trees(model: Trees, setting: Setting) -> Iterator[ModelPart]:
    if (count := len(model.roots)) == 1:
        yield tree_figure(model.outline(setting.words))
        return
    yield Paragraph(
        f"It averages {count:,} trees. A row that a tree drew twice counts twice there."
    )
    yield Submodels(
        "Tree", count, lambda at: one_of_many(model.outline(setting.words, at), _SHARES)
    )


@shows(BoostedModel)
def boosted(model: BoostedModel, setting: Setting) -> Iterator[ModelPart]:
    count, result, training = len(model.trees.roots), setting.result, None
    if result and setting.steps:
        rows = result.plan.problem.samples.take(final_rows(result.plan, result.settings))
        training = setting.steps.apply(rows)

    def tree(at: int) -> list[ModelPart]:
        return one_of_many(model.outline(setting.words, at, training), _STEPS)

    yield Paragraph(f"It adds up the scores of {counted(count, 'tree')}.")
    yield Submodels("Tree", count, tree)


@shows(ObliqueTree)
def oblique(model: ObliqueTree, setting: Setting) -> Iterator[ModelPart]:
    reading = f"{_SHARES} A projection is a weighted sum of centred columns."
    yield tree_figure(model.outline(setting.words), reading if len(model.projections) else _SHARES)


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
