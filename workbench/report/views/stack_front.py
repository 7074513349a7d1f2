"""The smaller stacks that a pruned stack was picked from."""

from collections.abc import Iterator

from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.front import StackFront, stack_front
from workbench.engine.stacking.result import StackResult
from workbench.report.document import Block, Figure, Table, number, plot_of
from workbench.report.views.registry import STACK, report_only, view
from workbench.report.views.scores import INTERVAL, estimated


def _own_front(result: StackResult, progress: Progress) -> StackFront | None:
    if result.alone or not (limit := result.settings.limit):
        return None
    return stack_front(result, progress, limit.prices)


@report_only(STACK)
def front_figure(result: StackResult, progress: Progress) -> Iterator[Block]:
    if front := _own_front(result, progress):
        from workbench.figures.stack_front import StackFrontPlot

        caption = (
            "The Pareto front of the stack's members, with 95% intervals. The dashed line is the "
            "whole stack, and the ring marks the subset that the model keeps."
        )
        plot = plot_of(StackFrontPlot, StackFrontPlot.show_front, front, front.point_for(result))
        yield Figure(caption, (plot,), 320)


@view(STACK, listed=False)
def smaller_stacks(result: StackResult, progress: Progress) -> Table | None:
    if not (front := _own_front(result, progress)):
        return None
    rows = [
        (
            point.labels,
            number(front.share_of(point), ".1%") if front.timed else number(point.price),
            *estimated(front.metric, point.score, result.score.mean),
            "yes" if point is front.default else "",
        )
        for point in front.points
    ]
    price = "Prediction time" if front.timed else "Members"
    kept = front.point_for(result)
    return Table(
        "Smaller stacks",
        ("Members of the model", price, front.metric.title, INTERVAL, "Training rows' choice"),
        rows,
        "Each split chose its own subset within the same limit, on its training rows, and the "
        "score is that of those subsets on the test rows. For the training rows' choice, each "
        "split also chose how many members to keep.",
        strong=front.points.index(kept) if kept else None,
    )
