"""What a methods paragraph says about the costs of mistakes."""

from collections.abc import Iterator

from workbench.engine.stacking.result import StackResult
from workbench.report.citations import Citations


def cost_sentences(result: StackResult, cite: Citations) -> Iterator[str]:
    if not (costs := result.settings.mistake_costs):
        return
    yield f"The cost was {costs.words(len(result.plan.problem.target.labels))}."
    if result.settings.balance:
        yield (
            "Probabilities were brought back to the true class shares before the costs were "
            "applied, so that balancing was not counted on top of them."
        )
    but = "" if result.threshold is None else ", except that the final model used a set threshold"
    yield (
        "Each model predicted the class of least expected cost under its probabilities "
        f"({cite('Elkan 2001')}){but}. The baseline was the constant guess of least cost."
    )
