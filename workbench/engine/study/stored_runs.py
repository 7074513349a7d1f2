"""The stored names, checks and former values of the types of runs and studies."""

import numpy as np

from workbench.engine.evaluation.calibration import Calibration
from workbench.engine.evaluation.diversity import Diversity
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.plan import Plan, Split
from workbench.engine.evaluation.scores import Estimate
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.evaluation.uncertainty import Difference
from workbench.engine.learners.learner import ALL_ROWS
from workbench.engine.pruning import result as pruning
from workbench.engine.pruning.front import FrontPoint
from workbench.engine.pruning.judging import JudgedPool
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.stacking import result as stacking
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.storage.bounds import indices, need, shaped
from workbench.engine.storage.registry import stored
from workbench.engine.study import result as study
from workbench.engine.study.definition import PruneOptions, StackOptions, Study, StudyFile

stored("calibration")(Calibration)
stored("run")(PastRun)
stored("settings")(RunSettings)
stored("estimate")(Estimate)
stored("plan")(Plan)
stored("split")(Split)
stored("predictions")(Predictions)
stored("diversity")(Diversity)
stored("difference")(Difference)

stored("stack-settings")(StackSettings)
stored("stack-result")(stacking.StackResult)
stored("member-run", former={"layers": ()})(stacking.MemberRun)
stored("member-results")(stacking.MemberResults)
stored("score")(stacking.Score)
stored("choice")(stacking.Choice)
stored("findings")(stacking.Findings)

_NO_CASCADE = {
    "trees": 10,
    "most_layers": 10,
    "scan": "none",
    "height": 0,
    "width": 0,
    "windows": "",
}
stored("prune-settings", former={"most_rows": ALL_ROWS, **_NO_CASCADE})(PruneSettings)
stored("prune-result")(pruning.PruneResult)
stored("pool-search")(pruning.PoolSearch)
stored("judged-pool", former={"cascade": None})(JudgedPool)
stored("front-point")(FrontPoint)
stored("tested-rows")(pruning.TestedRows)
stored("method-score")(pruning.MethodScore)

stored("study")(Study)
stored("study-file")(StudyFile)
stored("study-stack-options")(StackOptions)
stored("study-prune-options")(PruneOptions)
stored("past-study")(study.PastStudy)
stored("study-result")(study.StudyResult)
stored("study-row")(study.StudyRow)
stored("study-stack-figures")(study.StackFigures)
stored("study-stacked")(study.Stacked)
stored("study-prune-figures")(study.PruneFigures)
stored("study-noise-figures")(study.NoiseFigures)


def _check_stack(result: stacking.StackResult) -> None:
    plan, samples = result.plan, result.plan.problem.samples
    for split in plan.splits:
        indices(np.concatenate((split.training, split.test)), len(samples.classes))
    for run in result.stored:
        shaped(run.outer, "f4", len(plan.rows), samples.class_count)
        need(len(run.calibrations) == len(plan.splits) and len(run.inner) in (0, len(plan.splits)))
        for inner, split in zip(run.inner, plan.splits, strict=False):
            shaped(inner, "f4", len(split.training), samples.class_count)


def _check_search(search: pruning.PoolSearch) -> None:
    for point in search.front:
        indices(np.array(point.members), len(search.final.judged.members))


stacking.StackResult.check = _check_stack  # type: ignore[attr-defined]
pruning.PoolSearch.check = _check_search  # type: ignore[attr-defined]
