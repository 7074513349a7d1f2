"""The phrases in which every kind of run states its scores and comparisons."""

import math

from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted, listed
from workbench.engine.evaluation.conformal import COVERAGE
from workbench.engine.evaluation.costs import COST
from workbench.engine.evaluation.metrics import METRICS, Metric, Predictions
from workbench.engine.evaluation.rare import Detected
from workbench.engine.evaluation.result import USUAL_GUESS, RunResult
from workbench.engine.evaluation.uncertainty import Difference, Estimate, coverage

_FAR = 0.1
LEVEL = 0.0005
"""A smaller difference would be written as 0."""


def interval_text(metric: Metric, score: Estimate) -> str:
    """Write the interval that follows a score, or nothing if the test was too small for one."""
    if math.isnan(score.low):
        return ""
    form = metric.format_of(score.mean or score.high)
    return f" (95% interval {score.low:{form}} to {score.high:{form}})"


def lead_sentence(metric: Metric, lead: Difference, rival: str) -> str:
    """Say how much better or worse than the rival the main entrant is, and how surely."""
    size = abs(lead_size(metric, lead))
    if math.isnan(size):
        return f"On these test rows it cannot be compared with {rival}."
    if size < LEVEL:
        return f"It is level with {rival}."
    side = "better" if lead.size.mean > 0 else "worse"
    return f"It is {lead_text(metric, lead)} {side} than {rival}, {chance_clause(lead)}."


def lead_size(metric: Metric, lead: Difference) -> float:
    """A lead in the target's units is taken as a share of the rival's error."""
    return lead.size.mean / ((lead.scores[1] or 1) if metric.in_units else 1)


def lead_text(metric: Metric, lead: Difference) -> str:
    size = abs(lead_size(metric, lead))
    return f"{size:.1%}" if metric.in_units else amount_text(metric, size)


def amount_text(metric: Metric, difference: float) -> str:
    return f"{100 * abs(difference):.1f} points" if metric.percent else metric.text(abs(difference))


def chance_clause(lead: Difference) -> str:
    if math.isnan(lead.p_value):
        return "on too few rows to tell that from chance"
    likely = "is unlikely to be" if lead.clear else "could be"
    return f"which {likely} chance ({p_text(lead.p_value)})"


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"


def opening(result: RunResult, subject: str, claim: str, guessed: str) -> list[str]:
    """The headline, and how the main entrant compares with guessing.

    `claim` follows the subject and gives the run's own score, and `guessed` is that score for
    guessing. The claim is the headline only if it is beyond chance, and if no rare class can hide
    behind it.
    """
    target = listed([result.plan.problem.target.name])
    guessing = f"always guessing {USUAL_GUESS[result.task]} ({guessed})"
    if result.settings.mistake_costs:
        cheapest = result.plan.problem.target.labels[result.baseline.predictions.predicted[0]]
        guessing = f"the cheapest guess, which is always {listed([cheapest])} ({guessed})"
    failure = f"is not clearly better than guessing at predicting {target}"
    rare = result.detected
    if not (rare and result.judged_by_class):
        sentences = [f"{subject} {failure}.", f"It {claim}, against {guessed} for guessing."]
        if result.beats_guessing:
            sentences = [
                f"{subject} predicts {target}, and {claim}.",
                f"That is clearly better than {guessing}.",
            ]
        elif result.settings.mistake_costs:
            sentences[1] = f"It {claim}, against {guessing}."
        elif _is_far_below_chance(result):
            sentences.append(
                "A score below chance is usual with few groups and no signal, because testing a "
                "group makes its class rarer in training."
            )
        if rare:
            alarms = counted(rare.false_alarms, "false alarm")
            sentences.append(f"It {finds_clause(rare)}, and raises {alarms}.")
        return sentences
    finds = finds_clause(rare)
    auc, balanced = (_balanced_score(result, key) for key in ("auc", "balanced-accuracy"))
    headline, scores = f"{subject} {finds}, and {failure}.", f"Its {auc}, and its {balanced}"
    if result.beats_guessing:
        headline = f"Predicting {target}, {subject[0].lower()}{subject[1:]} {finds}."
        scores += ", which is clearly better than guessing"
    elif result.comparisons["guessing-auc"].won:
        scores += ". It does rank the rows better than chance"
        if not result.settings.balance:
            scores += ", so balancing the classes may help"
    rest = f"It raises {counted(rare.false_alarms, 'false alarm')}"
    if result.settings.metric not in result.balanced_scores:
        rest += f", and {claim}, against {guessed} for guessing"
    return [headline, f"{scores}.", f"{rest}."]


def _is_far_below_chance(result: RunResult) -> bool:
    grouped_classes = result.task is Task.CLASSIFICATION and result.plan.rows_per_unit > 1
    return grouped_classes and result.comparisons["guessing"].size.mean < -_FAR


def interval_sentences(result: RunResult, predictions: Predictions) -> list[str]:
    """What a continuous target adds to a verdict: the variance explained, and the coverage."""
    if predictions.bounds is None:
        return []
    r2, covered = METRICS["r2"], coverage(result.plan, predictions)
    held = f"90% prediction intervals held {covered.mean:.0%} of the test values."
    if result.metric is not r2:
        held = f"R² is {r2.text(result.score_of(predictions, r2))}, and its {held}"
    return [f"Its {held}", *shortfall_sentences(covered)]


def shortfall_sentences(covered: Estimate) -> list[str]:
    """Say so if the prediction intervals held too few values for that to be chance."""
    if covered.high < COVERAGE:
        return ["That is clearly short of 90%, so the intervals are too narrow."]
    return []


def finds_clause(rare: Detected) -> str:
    about = "about " if rare.found and not rare.exact else ""
    label = listed([rare.label])
    rows = f"{label} rows" if rare.label[:1].isalpha() else f"rows of class {label}"
    return f"finds {about}{rare.found:,} of the {rare.rows:,} {rows}"


def score_clause(result: RunResult) -> str:
    """The run's own score with its interval, as words that can follow "it"."""
    metric, score = result.metric, result.score
    figure = metric.text(score.mean)
    if metric is METRICS["accuracy"]:
        return f"is right on {figure} of the test rows{interval_text(metric, score)}"
    if result.settings.metric_key == COST:
        return f"has a mean cost of {figure} per test row{interval_text(metric, score)}"
    if metric.task is Task.REGRESSION:
        amount = result.plan.problem.target.amount(score.mean) if metric.in_units else figure
        return f"has an {metric.noun} of {amount} on the test rows{interval_text(metric, score)}"
    noun = score_noun(result, metric)
    return f"scores {figure} in {noun} on the test rows{interval_text(metric, score)}"


def score_noun(result: RunResult, metric: Metric) -> str:
    """The metric's name within a sentence. The AUC of several classes is called a mean."""
    return "mean AUC" if metric is METRICS["auc"] and not result.two_classes else metric.noun


def _balanced_score(result: RunResult, key: str) -> str:
    metric, score = METRICS[key], result.balanced_scores[key]
    return (
        f"{score_noun(result, metric)} is {metric.text(score.mean)}{interval_text(metric, score)}"
    )
