"""Learners by data sets, each tested against a base learner, as in Weka's Experimenter."""

from collections import Counter
from enum import Enum
from itertools import combinations
from typing import NamedTuple

import numpy as np

from workbench.engine.evaluation.costs import COST, MEAN_COST
from workbench.engine.evaluation.metrics import METRICS, Metric
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.evaluation.uncertainty import Difference, Estimate, compare
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.study.definition import Study
from workbench.engine.study.result import Duels, StudyResult, StudyRow
from workbench.engine.study.sizing import compared_methods, further_members, method_title


class Outcome(Enum):
    WIN = "win"
    TIE = "tie"
    LOSS = "loss"


class Line(NamedTuple):
    """One set. A learner that it lacked, or that failed on it, is in neither dictionary."""

    row: StudyRow
    scores: dict[str, float]
    differences: dict[str, Difference]
    """Each other learner against the base."""


class LearnerTable(NamedTuple):
    metric: Metric
    titles: dict[str, str]
    """By key, with the base first."""
    lines: list[Line]

    @property
    def base(self) -> str:
        return next(iter(self.titles))

    def tally(self, key: str) -> tuple[int, int, int]:
        """A learner's wins, ties and losses against the base, over the sets that are compared."""
        tested = (line.differences.get(key) for line in self.lines if line.row.comparable)
        counts = Counter(outcome(found) for found in tested if found)
        return counts[Outcome.WIN], counts[Outcome.TIE], counts[Outcome.LOSS]


def outcome(found: Difference) -> Outcome:
    return Outcome.WIN if found.won else Outcome.LOSS if found.clear else Outcome.TIE


def learner_titles(study: Study) -> dict[str, str]:
    """The short title of each learner or method that can be the base, with the default first."""
    if not isinstance(study.settings, StackSettings):
        names = sorted(compared_methods(study), key=lambda name: name != "mbpep")
        return {name: method_title(name, study.task) for name in names}
    members = {
        member.key: member.label for member in (*study.settings.members, *further_members(study))
    }
    return {"stack": "Stack"} | members


def added_members(result: StudyResult) -> list[Learner]:
    """The members for larger tables that some set did get."""
    tested = {key for row in result.rows if row.duels for key in row.duels.keys}
    return [member for member in further_members(result.study) if member.key in tested]


def check_base(study: Study) -> None:
    if study.base and study.base not in (keys := learner_titles(study)):
        raise UserError(f"The base '{study.base}' is not in this study. Use {', '.join(keys)}.")


def duels_of(study: Study, result: RunResult, progress: Progress) -> Duels:
    """Test every pair, so that another base needs neither a new run nor the stored one."""
    wanted = learner_titles(study)
    entrants: dict[str, Entrant] = {
        one.key: one for one in result.entrants if one.key in wanted and one.kind != "meta"
    }
    sides = [one.predictions for one in entrants.values()]
    leads = np.full((len(sides), len(sides), 4), np.nan)
    for first, second in combinations(range(len(sides)), 2):
        progress.check()
        found = compare(result.plan, result.metric, sides[first], sides[second])
        size = found.size
        leads[first, second] = size.mean, size.low, size.high, found.p_value
        leads[second, first] = -size.mean, -size.high, -size.low, found.p_value
    metric = next((key for key, one in METRICS.items() if one is result.metric), COST)
    return Duels(metric, tuple(entrants), tuple(map(result.score_of, sides)), leads)


def learner_table(result: StudyResult) -> LearnerTable | None:
    """None if no set has these figures. Those that earlier releases stored do not."""
    known = [(row, row.duels) for row in result.rows if row.figures and row.duels]
    if not known:
        return None
    tested = {key for _, duels in known for key in duels.keys}
    titles = {key: title for key, title in learner_titles(result.study).items() if key in tested}
    base = result.study.base if result.study.base in titles else next(iter(titles))
    lines = [
        Line(row, dict(zip(duels.keys, duels.scores, strict=True)), _against(duels, base))
        for row, duels in known
    ]
    metric = METRICS.get(known[0][1].metric, MEAN_COST)
    return LearnerTable(metric, {base: titles[base]} | titles, lines)


def _against(duels: Duels, base: str) -> dict[str, Difference]:
    if base not in duels.keys:
        return {}
    at = duels.keys.index(base)
    figures = zip(duels.keys, duels.scores, duels.leads[:, at].tolist(), strict=True)
    return {
        key: Difference((score, duels.scores[at]), Estimate(mean, low, high), p_value)
        for key, score, (mean, low, high, p_value) in figures
        if key != base
    }
