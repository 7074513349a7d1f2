"""What a study is told. Cheap to import."""

from dataclasses import dataclass, field

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.task import Task
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import Configurable, Parameter, Value, parameter
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.storage.registry import stored

MOST_FILES = 2000
_MOST_NOISE_LEVELS = 20
_VARIANCE = Parameter("Each noise level", "", 0.0, high=10)


@stored("study-file", former={"task": None, "log_scale": False})
@dataclass(frozen=True)
class StudyFile:
    path: str
    target: str = ""
    """The column to predict. Empty means the last one."""
    group: str = ""
    read_options: dict[str, Value] = field(default_factory=dict)
    """Those of `ReadOptions` that the user set."""
    task: Task | None = None
    """None leaves it to the target's values."""
    log_scale: bool = False


@stored("study-stack-options")
@dataclass(frozen=True)
class StackOptions(Configurable):
    least_gain: float = parameter(
        1.0,
        "Gain that counts (%)",
        "The regressions are fitted a second time, on only the sets where the stack gains or "
        "loses more than this.",
        high=100,
    )


@stored("study-prune-options")
@dataclass(frozen=True)
class PruneOptions(Configurable):
    ablation: bool = parameter(
        False,
        "Test each stage",
        "Tries each dynamic selector alone, after the Pareto search, after MCP, and after both.",
        only=Task.CLASSIFICATION,
    )
    noise: bool = parameter(
        False,
        "Test with noise",
        "Adds random noise to the numeric columns of the training rows, and tests on clean rows.",
    )
    noise_levels: str = parameter(
        "0, 0.02, 0.04, 0.08",
        "Noise levels",
        "The variances of the noise, comma-separated, for columns that run from 0 to 1.",
    )
    noise_repeats: int = parameter(
        10,
        "Noise repeats",
        "How many random splits are tested at each noise level.",
        low=1,
        high=1000,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < len(self.variances) <= _MOST_NOISE_LEVELS:
            raise UserError(f"Give from 1 to {_MOST_NOISE_LEVELS} noise levels, such as 0, 0.02.")

    @property
    def variances(self) -> tuple[float, ...]:
        """The variances of the noise levels, in rising order."""
        if ";" in self.noise_levels:  # as those write a list who write 0,02
            texts = self.noise_levels.replace(",", ".").replace(";", " ").split()
        else:
            texts = self.noise_levels.replace(",", " ").split()
        if any(text[0] == "0" and text[1:2].isdigit() for text in texts):
            raise UserError("Write the noise levels with decimal points, such as 0, 0.02.")
        return tuple(sorted({float(_VARIANCE.parse(text)) for text in texts}))


@stored("study", former={"base": ""})
@dataclass(frozen=True, eq=False)
class Study:
    files: tuple[StudyFile, ...]
    settings: StackSettings | PruneSettings
    """Their `steps` are not used: the recipe's are."""
    options: StackOptions | PruneOptions
    sized: bool = False
    """Whether a stack's members and folds follow each table's size, as the recommended preset's."""
    pinned: tuple[str, ...] = ()
    """What stays as in `settings` even so: `members`, `folds`, or such as `svm.cost`."""
    recipe: Recipe = field(default_factory=Recipe)
    """For every file."""
    base: str = ""
    """The key of the learner that the others are tested against. Empty means the main model."""

    def __post_init__(self) -> None:
        if isinstance(self.settings, StackSettings) != isinstance(self.options, StackOptions):
            raise ValueError("The options are for the other kind of study.")
        if len(self.files) > MOST_FILES:
            raise UserError(
                f"A study can have {MOST_FILES:,} files, and this one has {len(self.files):,}. "
                "Choose fewer."
            )
        if getattr(self.options, "ablation", False) and self.task is Task.REGRESSION:
            raise UserError(
                "'Test each stage' (--ablation) is for classes, and not for a continuous target. "
                "Leave it out."
            )
        if self.settings.test == "file":
            raise UserError(
                "One test file cannot serve many tables. Choose another way of testing."
            )

    @property
    def kind(self) -> str:
        """The kind of run that the study makes: `stack` or `prune`."""
        return "stack" if isinstance(self.settings, StackSettings) else "prune"

    @property
    def task(self) -> Task:
        """That of all its sets. A file with the other kind of target fails in its row."""
        return self.settings.task
