"""The tables and figures of a run, in reading order. The figures are the window's own."""

from collections.abc import Iterator, Sequence
from functools import partial

from workbench.engine.evaluation.diversity import MEASURES
from workbench.engine.evaluation.standings import leaderboard
from workbench.engine.explaining.columns import ColumnEffect
from workbench.engine.pruning.methods import METHODS
from workbench.engine.pruning.result import PruneResult
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult
from workbench.figures.confusion import ConfusionMatrix, classes_met
from workbench.figures.curves import CurvePlot, class_traces
from workbench.figures.front import FrontPlot
from workbench.figures.heat_map import HeatMap
from workbench.figures.layers import HOW_TO_READ, LayersPlot, layers_of
from workbench.figures.plot import Plot
from workbench.figures.pool import PoolMap
from workbench.figures.response import ResponsePlot
from workbench.report import prune_tables, stack_tables
from workbench.report.document import FIGURE_WIDTH, Figure, Paragraph, Part


def stack_parts(
    result: StackResult, effects: Sequence[ColumnEffect], progress: Progress
) -> Iterator[Part]:
    names, measure = [run.learner.label for run in result.runs], MEASURES["dis"]

    def pairs() -> Plot:
        plot = HeatMap()
        plot.show_pairs(names, result.members.diversity, measure)
        return plot

    yield stack_tables.leaderboard_table(result, leaderboard(result, progress))
    yield Paragraph(stack_tables.gain_sentence(result))
    yield from stack_tables.class_tables(result)
    yield stack_tables.confusion_table(result)
    yield _confusion(result)
    if result.two_classes:
        yield _curves(result, result.two_classes[0])
    if effects:
        yield stack_tables.importance_table(result, effects)
        yield _responses(result, effects[:2])
    if len(names) > 1:
        yield stack_tables.diversity_table(result)
        yield stack_tables.pairs_table(result)
        caption = f"{measure.title} of each pair. {measure.meaning} Darker is more diverse."
        yield Figure(caption, (pairs,), min(30 * len(names) + 30, 800))
    yield from _layers(result)


def _layers(result: StackResult | PruneResult) -> Iterator[Figure]:
    def plot() -> Plot:
        plot = LayersPlot()
        plot.show_layers(layers)
        return plot

    if layers := layers_of(result):
        yield Figure(f"The deep forest's accuracy by layer. {HOW_TO_READ}", (plot,), 300)


def _confusion(result: StackResult) -> Figure:
    met, counts = classes_met(result.stack.confusion)
    names = [result.plan.problem.target.labels[place] for place in met]

    def matrix() -> Plot:
        plot = ConfusionMatrix()
        plot.show_counts(names, counts)
        return plot

    caption = (
        f"The stack's confusion matrix{stack_tables.optimism(result)}: true class down, predicted "
        "class across. A shade is the share of the true class."
    )
    if len(result.plan.splits) > result.plan.folds > 0:
        caption += f" Counts add up all {result.settings.repeats} repeats."
    size = len(names)
    caption += " The report as XLSX has every count." * (size > 20)
    return Figure(caption, (matrix,), min(36 * size + 40, 800), min(120 * size + 120, FIGURE_WIDTH))


def _curves(result: StackResult, positive: int) -> Figure:
    traces = class_traces(result, positive)

    def curves(kind: str) -> Plot:
        plot = CurvePlot(kind)
        plot.show_curves(traces[kind])
        return plot

    caption = (
        f"ROC, precision and recall, and calibration{stack_tables.optimism(result)}, for "
        f"'{result.plan.problem.target.labels[positive]}'. A large dot marks the stack's own "
        "predictions. The dashes are guessing, or on the right, perfect calibration. The "
        "member is the best in each training set, which the verdict compares the stack with."
    )
    return Figure(caption, tuple(partial(curves, kind) for kind in traces), 290)


def _responses(result: StackResult, effects: Sequence[ColumnEffect]) -> Figure:
    def response(effect: ColumnEffect) -> Plot:
        plot = ResponsePlot()
        plot.show_effect(effect, result.plan.problem)
        return plot

    caption = (
        "The columns that matter most: what the stack predicts when every row is given each "
        "value. That does not show a cause."
    )
    return Figure(caption, tuple(partial(response, effect) for effect in effects), 290)


def prune_parts(result: PruneResult) -> Iterator[Part]:
    search, size = result.pool, result.settings.pool_size

    def front() -> Plot:
        plot = FrontPlot()
        plot.show_front(search, result)
        return plot

    def pool() -> Plot:
        plot = PoolMap()
        plot.show_pool(search.final, search.choice.members)
        return plot

    yield prune_tables.methods_table(result)
    meanings = [f"{METHODS[n].title}: {METHODS[n].meaning}" for n in result.methods if n != "mbpep"]
    yield from (Paragraph(meaning, "note") for meaning in meanings)
    yield Figure(
        "The Pareto front of the final pool, and the error to expect on new rows at each size. The "
        "ring marks the run's choice.",
        (front,),
        440,
    )
    yield prune_tables.front_table(result)
    yield Figure(
        f"The final pool. The run's choice keeps the {search.choice.size:,} blue members of "
        f"{size:,}, and votes {'with' if search.margin else 'without'} MCP.",
        (pool,),
        260 if size <= 150 else 560,
        FIGURE_WIDTH if size <= 600 else 600,  # Tiles too narrow for some numbers go without any.
    )
    yield from _layers(result)
    yield prune_tables.f1_table(result)
    yield prune_tables.repeats_table(result)
