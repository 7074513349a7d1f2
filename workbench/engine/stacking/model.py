"""A whole stack as one model, fitted as its result was tested."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from workbench.engine.data.samples import Preprocessing
from workbench.engine.data.task import Task, output_type
from workbench.engine.evaluation.conformal import IntervalRule
from workbench.engine.evaluation.decision import decide
from workbench.engine.evaluation.holdout import Holdout, fit_jobs
from workbench.engine.evaluation.plan import final_rows
from workbench.engine.evaluation.result import cost_weights
from workbench.engine.learners.calibration import Calibration
from workbench.engine.learners.learner import Fitted, Learner, Model, columns_used, holds_rows
from workbench.engine.runtime.arrays import Floats, Ints, Outputs, Records
from workbench.engine.runtime.parallel import running
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.alone import own_calibration
from workbench.engine.stacking.combiners import Mixture
from workbench.engine.stacking.encoding import MemberOutput, encode
from workbench.engine.stacking.fits import encoding_of, level1_rows, outer_fits
from workbench.engine.stacking.intervals import interval_rule
from workbench.engine.stacking.level1 import level1_holdout, trial_holdouts
from workbench.engine.stacking.result import MemberRun, StackResult, split_decision_weights
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored

_final_fits: WeakKeyDictionary[MemberRun, tuple[Preprocessing, Fitted]] = WeakKeyDictionary()
"""So that the model which is shown, explained and saved is fitted once, for all variants too."""
_final_level1: WeakKeyDictionary[StackResult, dict[Learner, Fitted]] = WeakKeyDictionary()


@stored("stack-member")
@dataclass(frozen=True, eq=False)
class Member:
    learner: Learner
    """With the values that its training rows chose."""
    model: Model
    calibration: Calibration

    def output(self, values: Floats) -> MemberOutput:
        """Return its outputs for these rows, with what level 1 needs to encode them."""
        raw: Outputs = self.model.outputs(values).astype(output_type(self.learner.task))
        return MemberOutput(self.learner, raw, self.calibration)


@stored("stack", renamed={"favours": "decision_weights"}, former={"intervals": None})
@dataclass(frozen=True, eq=False)
class StackModel:
    preprocessing: Preprocessing
    members: tuple[Member, ...]
    encoding: str
    meta: Model
    decision_weights: Floats
    """For `decide`. They come from balancing, a threshold or the costs of mistakes."""
    intervals: IntervalRule | None = None
    """For a continuous target."""

    def outputs(self, values: Floats) -> Floats:
        """Return each class's probability, or the predicted value and the ends of its interval."""
        values = self.preprocessing.of(values)
        outputs = [member.output(values) for member in self.members]
        members = encode(outputs, self.encoding)[0]
        merged = self.meta.outputs(members)
        return self.intervals.outputs(merged[:, 0], members) if self.intervals else merged

    def decide(self, outputs: Floats) -> Records:
        """Return the class or the value that it predicts for each row of its outputs."""
        return outputs[:, 0] if self.intervals else decide(outputs, self.decision_weights)

    @property
    def holds_rows(self) -> bool:
        # Level 1 learns from predictions, so it has none of the user's cells.
        return any(holds_rows(member.model) for member in self.members)

    @property
    def columns_used(self) -> Ints | None:
        models = [member.model for member in self.members]
        return self.preprocessing.columns_behind(columns_used(models))

    def check_model(self, labels: Ints, classes: int) -> None:
        labels, outputs = self.preprocessing.check_step(labels, classes), []
        for member in self.members:
            member.model.check_model(labels, classes)
            shaped(member.calibration.log_factors, "f8", classes)
            outputs.append(
                MemberOutput(member.learner, np.ones((1, classes), "f4"), member.calibration)
            )
        need((self.intervals is None) == (classes > 1))
        self.meta.check_model(encode(outputs, self.encoding)[1], classes)
        shaped(
            self.decision_weights, "f8", *[classes] * (2 if self.decision_weights.ndim > 1 else 1)
        )


def all_training_rows(result: StackResult) -> Holdout:
    if result.settings.test == "file":
        return outer_fits(result.plan)[0]  # Its seeds give the very model that was tested.
    training = final_rows(result.plan, result.settings)
    return Holdout("all rows", result.plan.problem.samples, training, training[:0])


def fit_stack(result: StackResult, progress: Progress, split: int | None = None) -> StackModel:
    """Fit the stack on all rows or, given a split, refit the very model that was tested there."""
    plan, settings, runs = result.plan, result.settings, result.kept(split)
    if split is None:
        holdout, meta, threshold = all_training_rows(result), result.meta, result.threshold
    else:
        choice = result.choices[split]
        holdout, meta, threshold = outer_fits(plan)[split], choice.meta, choice.threshold
    if split is None:
        preprocessing, models = final_fits(result, runs, progress)
    else:
        learners = [run.learner for run in runs]
        preprocessing, models = fit_learners(learners, holdout, result, progress)
    members = [Member(*models[run.learner], run.calibrations[split or 0]) for run in runs]

    decision_weights = split_decision_weights(plan, holdout.training, settings)
    if result.two_classes and threshold is not None:
        decision_weights = np.zeros(len(decision_weights))
        # A probability that equals the threshold counts as positive.
        decision_weights[list(result.two_classes)] = 1 - threshold + 1e-9, threshold
    if result.alone:
        calibration = own_calibration(plan, runs[0], split or 0, holdout.training, settings)
        own = replace(members[0], calibration=calibration)
        rule = interval_rule_of(result, runs, None, progress, split)
        return replace(alone(preprocessing, own), decision_weights=decision_weights, intervals=rule)
    encoding, level1 = encoding_of(meta, settings), fit_level1(result, meta, progress, split).model
    rule = interval_rule_of(result, runs, meta, progress, split)
    return StackModel(preprocessing, tuple(members), encoding, level1, decision_weights, rule)


def interval_rule_of(
    result: StackResult,
    runs: Sequence[MemberRun],
    meta: Learner | None,
    progress: Progress,
    split: int | None = None,
) -> IntervalRule | None:
    """Fit the rule for these members under a level 1, or for one alone. Classes have none."""
    if result.task is Task.CLASSIFICATION:
        return None
    plan, settings, merged = result.plan, result.settings, None
    rows = level1_rows(plan, settings, split)
    if meta:
        whole = level1_holdout(plan, runs, split or 0, encoding_of(meta, settings))
        merged = whole.samples.no_outputs(len(rows))
        for part in trial_holdouts(plan, whole, rows, settings):
            training = whole.samples.take(part.training)
            model = meta.fit_tuned(training, part.seed(meta, settings), progress).model
            merged[part.test] = model.outputs(whole.samples.values[part.test])
    return interval_rule(plan, runs, split or 0, len(rows), merged)


def fit_level1(
    result: StackResult, meta: Learner, progress: Progress, split: int | None = None
) -> Fitted:
    """Fit a level-1 learner on the members' held-out predictions. No member is fitted."""
    settings, known = result.settings, _final_level1.setdefault(result, {}) if split is None else {}
    if meta in known:
        return known[meta]
    runs = result.kept(split)
    level1 = level1_holdout(result.plan, runs, split or 0, encoding_of(meta, settings))
    training = level1.samples.take(np.arange(len(level1_rows(result.plan, settings, split))))
    known[meta] = meta.fit_tuned(training, level1.seed(meta, settings), progress)
    return known[meta]


def fit_member(result: StackResult, learner: Learner, progress: Progress) -> StackModel:
    """Fit one of the stack's members alone, on all rows."""
    if result.alone:
        return fit_stack(result, progress)
    run = next(run for run in result.runs if run.learner == learner)
    preprocessing, models = final_fits(result, [run], progress)
    model = alone(preprocessing, Member(*models[learner], run.calibrations[0]))
    model = replace(model, intervals=interval_rule_of(result, [run], None, progress))
    by_cost = cost_weights(result.plan, result.settings, final_rows(result.plan, result.settings))
    return model if by_cost is None else replace(model, decision_weights=by_cost)


def alone(preprocessing: Preprocessing, member: Member) -> StackModel:
    """Wrap one member as a stack that predicts its own classes, whatever its calibration."""
    factors = member.calibration.log_factors
    itself = Mixture(np.ones(1), np.zeros(len(factors)))
    return StackModel(preprocessing, (member,), "probabilities", itself, np.exp(-factors))


def final_fits(
    result: StackResult, runs: Sequence[MemberRun], progress: Progress
) -> tuple[Preprocessing, dict[Learner, Fitted]]:
    """Return the learned steps and these members as fitted on all rows. Each is fitted once."""
    if new := [run for run in runs if run not in _final_fits]:
        learners = [run.learner for run in new]
        steps, models = fit_learners(learners, all_training_rows(result), result, progress)
        _final_fits.update({run: (steps, models[run.learner]) for run in new})
    return _final_fits[runs[0]][0], {run.learner: _final_fits[run][1] for run in runs}


def fit_learners(
    learners: Sequence[Learner], holdout: Holdout, result: StackResult, progress: Progress
) -> tuple[Preprocessing, dict[Learner, Fitted]]:
    """Fit the learned steps and then each learner, on the holdout's training rows."""
    settings = result.settings
    preprocessing, training = holdout.prepared(settings, progress)
    jobs = fit_jobs(learners, training, settings.jobs)

    def work(learner: Learner) -> Fitted:
        return learner.fit_tuned(training, holdout.seed(learner, settings), progress)

    with running(work, learners, jobs, progress) as finished:
        return preprocessing, dict(finished)
