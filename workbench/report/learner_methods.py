"""What the methods say of learners, from each one's own `account`."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from workbench.engine.data.size import MOST_LABELS
from workbench.engine.data.wording import joined
from workbench.engine.learners.learner import Learner
from workbench.report.citations import Citations, with_source


def learners_text(learners: Sequence[Learner], cite: Citations) -> str:
    """Each with its source and its settings. Those have commas, so semicolons part the learners."""

    def described(learner: Learner) -> str:
        name = with_source(_noun(learner), learner.citation, cite)
        return f"{name} {learner.account.settings}".strip()

    *others, last = map(described, learners)
    return f"{'; '.join(others)}; and {last}" if others else last


def names_text(learners: Iterable[Learner]) -> str:
    return joined(list(map(_noun, learners)))


def input_sentences(learners: Sequence[Learner]) -> Iterator[str]:
    def merging(learner: Learner) -> str:
        most = getattr(learner, "most_labels", MOST_LABELS)
        words = f"a column's rarest labels were merged if it had over {most:,}"
        return words if most < MOST_LABELS else ""

    for words_of in (lambda learner: learner.account.inputs, merging):
        for words, names in _alike(learners, words_of):
            yield f"For {names}, {words}."


def missing_sentences(learners: Sequence[Learner]) -> Iterator[str]:
    for words, names in _alike(learners, lambda learner: learner.account.missing):
        yield f"For {names}, a missing value {words}."


def sampling_sentences(learners: Sequence[Learner], rows: int) -> Iterator[str]:
    """`rows` is the most that any was given."""

    def limit(learner: Learner) -> str:
        return f"{used:,}" if (used := learner.rows_used(rows)) < rows else ""

    for words, names in _alike(learners, limit):
        yield f"Each fit of {names} used a stratified sample of at most {words} rows."


def _noun(learner: Learner) -> str:
    return learner.noun if learner.copy == 1 else f"{learner.noun} no. {learner.copy}"


def _alike(
    learners: Sequence[Learner], words_of: Callable[[Learner], str]
) -> Iterator[tuple[str, str]]:
    """Each wording, with the names of the learners that it holds for."""
    for words in dict.fromkeys(filter(None, map(words_of, learners))):
        yield words, names_text(one for one in learners if words_of(one) == words)
