"""What every learner is: declared parameters, and a fit that gives a model of plain arrays."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

from workbench.engine.arrays import Floats
from workbench.engine.data.samples import Samples
from workbench.engine.parameters import Configurable
from workbench.engine.progress import Progress


class Model(Protocol):
    def probabilities(self, values: Floats) -> Floats:
        """(rows, columns) -> (rows, classes). The prediction is the first largest."""


@dataclass(frozen=True)
class Learner(Configurable, ABC):
    name: ClassVar[str]
    """What the command line and stored results call it."""
    title: ClassVar[str]
    short_title: ClassVar[str]
    summary: ClassVar[str]
    passes_confidence: ClassVar[bool] = True
    """Whether Lanes et al.'s level-1 table has its confidence beside its label."""

    @abstractmethod
    def fit(self, samples: Samples, seed: int, progress: Progress) -> Model: ...

    def batch_size(self, samples: Samples) -> int:
        """How many fits on tables like this are worth handing to `fit_batch` together."""
        return 1

    def fit_batch(
        self, tables: Sequence[Samples], seeds: Sequence[int], progress: Progress
    ) -> Sequence[Model]:
        """The same models that `fit` gives one by one."""
        return [self.fit(table, seed, progress) for table, seed in zip(tables, seeds, strict=True)]
