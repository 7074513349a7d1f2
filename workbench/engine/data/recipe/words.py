"""The words of a text column as predictors.

In a run each text is a label, and a fitted step looks up the words of a row by its label. A saved
model must read new texts and hold no old ones, so it gets the edit `MarkWords` in that step's
place.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from workbench.engine.data.recipe.step import Edit, Learned, Stage
from workbench.engine.data.samples import FittedStep, Samples, ScaledColumn
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.wording import counted, listed
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import UNWATCHED, Progress
from workbench.engine.storage.bounds import indices, need, shaped
from workbench.engine.storage.registry import stored

WORD = re.compile(r"\b[^\W\d_]\w+")
"""A letter and then letters or digits, as in CD4. Saved models rely on it, so it never changes."""
_LEAST_ROWS = 2
"""A word of only one row teaches nothing, and may be someone's name."""


class _Occurrences(NamedTuple):
    """Each pair of a text and a word that it has."""

    words: list[str]
    """In alphabetical order."""
    texts: int
    text_of: Ints
    word_of: Ints


_SPLIT: WeakKeyDictionary[Column, _Occurrences] = WeakKeyDictionary()
"""Splitting a column's texts is most of the work, and is the same in every fold."""


def _occurrences(texts: Sequence[str], progress: Progress) -> _Occurrences:
    found = []
    for text in texts:
        progress.check()
        found.append(set(WORD.findall(text.lower())))
    words = sorted(set().union(*found))
    places = {word: place for place, word in enumerate(words)}
    word_of = np.fromiter(map(places.__getitem__, chain.from_iterable(found)), np.int64)
    text_of = np.repeat(np.arange(len(texts)), np.array(list(map(len, found)), np.int64))
    return _Occurrences(words, len(texts), text_of, word_of)


def _marks(found: _Occurrences, words: Sequence[str]) -> Bools:
    """(texts + 1, words): which text has which word. The last row, for no text, has none."""
    wanted = {word: place for place, word in enumerate(words)}
    places = np.array([wanted.get(word, -1) for word in found.words], np.int64)[found.word_of]
    marks = np.zeros((found.texts + 1, len(words)), np.bool_)
    marks[found.text_of[places >= 0], places[places >= 0]] = True
    return marks


def _text_numbers(cells: Floats, texts: int) -> Ints:
    return np.asarray(np.fmin(cells, texts), np.int64)


def _word_column(name: str, word: str, values: Floats) -> Column:
    return Column(f"{name}: {word}", Kind.NUMERIC, values)


@dataclass(frozen=True)
class MarkWords(Edit):
    key = "mark-words"
    title = "Mark given words"
    column: str
    words: tuple[str, ...]

    def describe(self) -> str:
        return f"Mark {counted(len(self.words), 'word')} in {listed([self.column])}"

    def sources(self) -> dict[str, tuple[str, ...]]:
        made = (_word_column(self.column, word, np.empty(0)) for word in self.words)
        return {column.name: (self.column,) for column in made}

    def apply(self, table: Table) -> Table:
        place = table.columns.index(table.column(self.column))
        texts = table.columns[place].as_nominal()
        found = _occurrences(texts.labels, UNWATCHED)
        marks = _marks(found, self.words)[_text_numbers(texts.values, found.texts)]
        cells = zip(self.words, marks.T.astype(np.float64, order="C"), strict=True)
        made = (_word_column(self.column, word, values) for word, values in cells)
        return replace(table, columns=(*table.columns[:place], *made, *table.columns[place + 1 :]))


@stored("word-marks")
@dataclass(frozen=True, eq=False)
class WordMarks(FittedStep):
    """Puts a column for each word in the place of the text column."""

    column: int
    words: tuple[str, ...]
    marks: Bools
    """As `_marks` gives them."""

    def apply(self, samples: Samples) -> Samples:
        before, texts, after = np.hsplit(samples.values, [self.column, self.column + 1])
        marks = self.marks[_text_numbers(texts[:, 0], len(self.marks) - 1)]
        values = np.ascontiguousarray(np.hstack((before, marks, after)), np.float64)
        return samples.with_values(values, self._labels_after(samples.label_counts))

    def check_step(self, labels: Ints, classes: int) -> Ints:
        need(isinstance(self.column, int))
        indices(self.column, len(labels))
        shaped(self.marks, "?", labels[self.column] + 1, len(self.words))
        return self._labels_after(labels)

    def columns_after(self, columns: list[ScaledColumn]) -> list[ScaledColumn]:
        name = columns[self.column].column.name
        made = (ScaledColumn(_word_column(name, word, np.empty(0))) for word in self.words)
        return [*columns[: self.column], *made, *columns[self.column + 1 :]]

    def _labels_after(self, labels: Ints) -> Ints:
        return np.insert(np.delete(labels, self.column), self.column, [0] * len(self.words))


@dataclass(frozen=True)
class Words(Learned):
    key = "words"
    title = "Words of a text"
    family = "text"
    reads_class = False
    reads_texts = True
    stage = Stage.WORDS
    column: str = ""
    count: int = parameter(
        1000,
        "Words to keep",
        "The words that occur in the most training rows are kept. Each becomes a column, which is "
        "1 if the text has the word and 0 if not.",
        low=1,
        high=50_000,
    )

    @property
    def named_columns(self) -> tuple[str, ...]:
        return (self.column,)

    def describe(self) -> str:
        return f"Turn {listed([self.column])} into its {counted(self.count, 'commonest word')}"

    def suited_to(self, table: Table, selected: Sequence[Column]) -> Self:
        worded = [column for column in table.with_role(Role.PREDICTOR) if column.labels]
        ranked = sorted(worded, key=lambda c: (c not in selected, -sum(map(len, c.labels[:100]))))
        return replace(self, column=(ranked or table.columns)[0].name)

    def check_table(self, table: Table) -> None:
        self._position_among(table.with_role(Role.PREDICTOR))

    def labels_after(self, labels: Ints, rows: int) -> Ints:
        # Its column is the one with the most labels, or is as good as that for an estimate.
        return np.append(np.delete(labels, labels.argmax()), np.zeros(self.count, np.int64))

    def fit(self, training: Samples, progress: Progress = UNWATCHED) -> WordMarks:
        position = self._position_among(training.columns)
        if (texts := training.columns[position]) not in _SPLIT:
            _SPLIT[texts] = _occurrences(texts.labels, progress)
        found = _SPLIT[texts]
        numbers = _text_numbers(training.values[:, position], found.texts)

        def by_word(by_row: Floats | None) -> NDArray[Any]:
            by_text = np.bincount(numbers, by_row, found.texts)
            return np.bincount(found.word_of, by_text[found.text_of], len(found.words))

        common = np.flatnonzero(by_word(None) >= _LEAST_ROWS)
        ranked = common[np.argsort(-by_word(training.weights)[common].round(9), kind="stable")]
        if not len(ranked) and len(training.columns) == 1:
            raise UserError(
                f"No word of {listed([self.column])} occurs in two training rows, so there is "
                "nothing to learn from. Add rows or other predictors."
            )
        words = tuple(found.words[place] for place in np.sort(ranked[: self.count]))
        return WordMarks(position, words, _marks(found, words))

    def _position_among(self, predictors: Sequence[Column]) -> int:
        for position, column in enumerate(predictors):
            if column.name == self.column and column.labels:
                return position
        raise UserError(
            f"The step '{self.title}' needs a predictor that holds text, and "
            f"{listed([self.column])} is not one. Choose another column, or use this one as a "
            "predictor."
        )
