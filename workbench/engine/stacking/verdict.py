"""What a result means, in plain sentences."""

import math
from collections import Counter
from collections.abc import Sequence

from workbench.engine.evaluation.metrics import METRICS, Metric, Predictions
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.scores import Estimate
from workbench.engine.evaluation.uncertainty import Difference, compare, estimate
from workbench.engine.stacking.result import Choice, Findings
from workbench.engine.stacking.settings import StackSettings


def judge(
    plan: Plan,
    settings: StackSettings,
    choices: Sequence[Choice],
    stack: Predictions,
    member: Predictions,
    guessing: Predictions,
    hindsight: bool,
) -> Findings:
    metric = METRICS[settings.metric]
    score = estimate(plan, metric, stack)
    if settings.metric == "accuracy":
        opening = f"The stack is right on {metric.text(score.mean)} of the test rows"
    else:
        opening = f"The stack's {_name(metric)} on the test rows is {metric.text(score.mean)}"
    sentences = [f"{opening}{_interval(metric, score)}."]

    # Balancing gives up plain accuracy on purpose, so guessing is met on balanced terms.
    on_equal_terms = settings.balance and settings.metric == "accuracy"
    bar = METRICS["balanced-accuracy"] if on_equal_terms else metric
    over_guessing = compare(plan, bar, stack, guessing)
    guess = f"always guessing the commonest class ({bar.text(bar.of(guessing))})"
    subject = f"Its balanced accuracy, {bar.text(bar.of(stack))}," if on_equal_terms else "That"
    if _wins(over_guessing):
        sentences.append(f"{subject} is clearly better than {guess}.")
    elif _wins(compare(plan, bar, member, guessing)):
        sentences.append(f"{subject} is not clearly better than {guess}, but its best member is.")
    else:
        sentences.append(f"Neither it nor its best member is clearly better than {guess}.")

    over_member = compare(plan, metric, stack, member)
    sentences.append(_against_member(metric, over_member, metric.of(member), choices, settings))
    if settings.protocol == "paper":
        sentences.append("These figures are optimistic: the paper's way lets test rows shape them.")
    if hindsight:
        sentences.append(
            "This variant was picked after a look at the test results, so it may be flattered."
        )
    return Findings(over_member, over_guessing, " ".join(sentences))


def _against_member(
    metric: Metric,
    lead: Difference,
    score: float,
    choices: Sequence[Choice],
    settings: StackSettings,
) -> str:
    usual, times = Counter(choice.member for choice in choices).most_common(1)[0]
    if times < len(choices):  # then the score is no one member's
        member = "picking each fold's best member in training"
        member += f" ({metric.text(score)}; most often {usual.label})"
    else:
        nested = settings.protocol == "nested"
        member = "the member that did best in training" if nested else "the best member"
        member += f" ({usual.label}, {metric.text(score)})"
    size = abs(lead.size.mean)
    if math.isnan(size):
        return f"On these test rows it cannot be compared with {member}."
    if size < 0.0005:
        return f"It is level with {member}."
    amount = f"{100 * size:.1f} points" if metric.percent else f"{size:.3f}"
    relation = f"It is {amount} {'better' if lead.size.mean > 0 else 'worse'} than {member}"
    if math.isnan(lead.p_value):
        return f"{relation}, on too few rows to tell that from chance."
    p_value = "p < 0.001" if lead.p_value < 0.001 else f"p = {lead.p_value:.2g}"
    return (
        f"{relation}, which {'is unlikely to be' if lead.clear else 'could be'} chance ({p_value})."
    )


def _wins(difference: Difference) -> bool:
    return difference.clear and difference.size.mean > 0


def _name(metric: Metric) -> str:
    return metric.title if metric.title.isupper() else metric.title.lower()


def _interval(metric: Metric, score: Estimate) -> str:
    if math.isnan(score.low):
        return ""
    return f" (95% interval {metric.text(score.low)} to {metric.text(score.high)})"
