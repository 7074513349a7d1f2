"""What a study gives, on the way and at the end: figures only, a few kilobytes for each set.

Every table and plot of a study follows from these. A set's full run stays in the study's folder.
"""

from dataclasses import dataclass, field

from workbench.engine.data.findings import Finding
from workbench.engine.data.task import Task
from workbench.engine.pruning.result import MethodScore
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.versions import versions
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored
from workbench.engine.study.definition import Study, StudyFile
from workbench.engine.study.files import set_names

WAITING, RUNNING, DONE, FAILED = "waiting", "running", "done", "failed"


@stored("study-stacked", former={"r2": None})
@dataclass(frozen=True)
class Stacked:
    """The stack under one protocol."""

    meta: str
    """The label of its level-1 learner."""
    score: float
    gain: float
    """G, as a fraction. NaN where it is undefined."""
    r2: float | None = None
    """For a continuous target. Unlike its errors, this can be compared between sets."""


@stored("study-stack-figures")
@dataclass(frozen=True, eq=False)
class StackFigures:
    """Scores are by the metric of the study's settings."""

    diversity: dict[str, float]
    """By the keys of the task's measures. NaN where undefined."""
    member: str
    """The label of the best member."""
    member_score: float
    stacked: dict[str, Stacked]
    """By the keys of `PROTOCOLS`. A nested study on folds has both."""


@stored("study-noise-figures")
@dataclass(frozen=True, eq=False)
class NoiseFigures:
    """One noise level. Means over its repeats, by the keys of `METHODS`."""

    variance: float
    errors: dict[str, float]
    sizes: dict[str, float]


@stored("study-prune-figures")
@dataclass(frozen=True, eq=False)
class PruneFigures:
    methods: dict[str, MethodScore]
    """By the keys of `METHODS`, without `by_size`."""


@stored("study-duels")
@dataclass(frozen=True, eq=False)
class Duels:
    """Every learner of a set's run, tested against every other."""

    metric: str
    keys: tuple[str, ...]
    scores: tuple[float, ...]
    leads: Floats
    """(learners, learners, 4): the first one's lead, the ends of its interval, and the p-value."""

    def check(self) -> None:
        need(len(self.scores) == len(self.keys))
        shaped(self.leads, "f8", len(self.keys), len(self.keys), 4)


@stored(
    "study-row",
    former={
        "findings": (),
        "headline": "",
        "beats_guessing": None,
        "comparable": True,
        "unsaved": "",
        "duels": None,
        "spread": 1.0,
    },
)
@dataclass(frozen=True, eq=False)
class StudyRow:
    file: StudyFile
    name: str
    """No two rows of a study have the same."""
    state: str = WAITING
    message: str = ""
    """Why it failed."""
    target: str = ""
    """This and the next five are known once the file has been read."""
    rows: int = 0
    columns: int = 0
    """The predictors."""
    classes: int = 0
    """0 for a continuous target."""
    checksum: str = ""
    key: str = ""
    """Names its full run in the study's folder."""
    figures: StackFigures | PruneFigures | None = None
    """There once its run has ended, even if noise levels are still to come."""
    noise: tuple[NoiseFigures, ...] = ()
    """The levels that have ended, in rising order. A set with no numeric column has none."""
    notes: tuple[str, ...] = ()
    seconds: float = 0.0
    """What its run took, whenever that was."""
    findings: tuple[Finding, ...] = ()
    """The serious ones."""
    headline: str = ""
    """The first sentence of its run's verdict. A project keeps the row, but not the run."""
    beats_guessing: bool | None = None
    comparable: bool = True
    """Whether its scores enter the study's means, ranks and tests."""
    unsaved: str = ""
    """Why a piece of it could not be stored. Its figures stand all the same."""
    duels: Duels | None = None
    spread: float = 1.0
    """The standard deviation of a continuous target. Errors divided by it are free of units."""

    def check(self) -> None:
        need(self.spread > 0)


@stored("study-result")
@dataclass(frozen=True, eq=False)
class StudyResult:
    """A study's partial result too: every row is there from the start."""

    study: Study
    rows: tuple[StudyRow, ...]
    """In the order of the files."""
    reused: int = 0
    """How many sets' runs were found in the folder."""
    seconds: float = 0.0

    @property
    def task(self) -> Task:
        return self.study.task

    @property
    def finished(self) -> bool:
        return all(row.state in (DONE, FAILED) for row in self.rows)


def unstarted(study: Study) -> StudyResult:
    """Return the result of a study in which no set has been run yet."""
    return StudyResult(study, tuple(map(StudyRow, study.files, set_names(study.files))))


@stored("past-study")
@dataclass(frozen=True, eq=False)
class PastStudy:
    """A study that has ended, or was stopped before its end."""

    name: str
    time: float
    result: StudyResult
    versions: dict[str, str] = field(default_factory=versions)
