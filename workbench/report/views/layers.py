"""How a deep forest grew, in a run of any kind."""

from collections.abc import Iterator

from workbench.engine.evaluation.result import RunResult
from workbench.report.document import Figure, plot_of
from workbench.report.views.registry import PRUNE, STACK, report_only


@report_only(STACK, PRUNE)
def layers(result: RunResult) -> Iterator[Figure]:
    from workbench.figures.layers import HOW_TO_READ, LayersPlot

    if result.layers:
        plot = plot_of(LayersPlot, LayersPlot.show_layers, result.layers)
        yield Figure(f"The deep forest's accuracy by layer. {HOW_TO_READ}", (plot,), 300)
