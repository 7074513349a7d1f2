"""What the methods say of learners, from each one's own `account`."""

from collections.abc import Callable, Iterator, Sequence

from workbench.engine.data.size import MOST_LABELS
from workbench.engine.data.wording import joined
from workbench.engine.learners.learner import Learner, listed_settings
from workbench.report.citations import Citations


def learners_text(learners: Sequence[Learner], cite: Citations) -> str:
    """Each with its source and its settings. Those have commas, so semicolons part the learners.

    Several also get the short names that the tables and the later sentences call them by.
    """

    def described(learner: Learner) -> str:
        is_new = len(learners) > 1 and learner.label.lower() not in learner.noun.lower().split()
        aside = [learner.label] if is_new else []
        if learner.citation:
            aside.append(cite(learner.citation))
        name = f"{learner.noun} ({'; '.join(aside)})" if aside else learner.noun
        settings = listed_settings(learner) if learner.tuned else learner.account.settings
        return f"{name} {settings}".strip()

    *others, last = map(described, learners)
    return f"{'; '.join(others)}; and {last}" if others else last


def input_sentences(learners: Sequence[Learner]) -> Iterator[str]:
    def merging(learner: Learner) -> str:
        most = getattr(learner, "most_labels", MOST_LABELS)
        words = f"a column's rarest labels were merged if it had over {most:,}"
        return words if most < MOST_LABELS else ""

    yield from sentences_on(learners, lambda learner: learner.untuned.account.inputs)
    yield from sentences_on(learners, merging)
    yield from sentences_on(learners, lambda learner: learner.tuning if learner.tuned else "")


def missing_sentences(learners: Sequence[Learner]) -> Iterator[str]:
    def rule(learner: Learner) -> str:
        missing = learner.untuned.account.missing
        return missing and f"a missing value {missing}"

    return sentences_on(learners, rule)


def sampling_sentences(learners: Sequence[Learner], rows: int) -> Iterator[str]:
    """`rows` is the most that any was given."""

    def limit(learner: Learner) -> str:
        used = learner.rows_used(rows)
        return f"each fit used a stratified sample of at most {used:,} rows" if used < rows else ""

    return sentences_on(learners, limit)


def sentences_on(learners: Sequence[Learner], clause_of: Callable[[Learner], str]) -> Iterator[str]:
    """One sentence for each different clause, which names the learners that it holds for."""
    for clause in dict.fromkeys(filter(None, map(clause_of, learners))):
        names = [learner.label for learner in learners if clause_of(learner) == clause]
        if len(learners) == 1:
            yield f"{clause[0].upper()}{clause[1:]}."
        else:
            whom = "every member" if len(names) == len(learners) else joined(names)
            yield f"For {whom}, {clause}."
