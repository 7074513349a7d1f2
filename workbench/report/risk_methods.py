"""What the methods say of calibration, net benefit, weighted kappa and subgroups."""

from collections.abc import Iterator, Sequence

from workbench.engine.data.wording import listed
from workbench.engine.evaluation.result import RunResult
from workbench.report.citations import Citations


def risk_sentences(result: RunResult, subgroups: Sequence[str], cite: Citations) -> Iterator[str]:
    if result.main.predictions.has_probabilities:
        yield (
            f"Probabilities were assessed by the Brier score ({cite('Brier 1950')}), and by the "
            "calibration slope and intercept of a logistic regression on their log odds "
            f"({cite('Cox 1958')}), with the slope held at 1 for the intercept."
        )
        if result.two_classes:
            yield (
                "Net benefit was compared with treating all and treating none "
                f"({cite('Vickers and Elkin 2006')})."
            )
    if any(metric.needs_order for metric in result.metrics.values()):
        yield f"As the classes have an order, kappa was also weighted ({cite('Cohen 1968')})."
    if subgroups:
        yield (
            f"The same held-out predictions were scored in subgroups by {listed(subgroups, 10)}, "
            "with no correction for multiple comparisons."
        )
