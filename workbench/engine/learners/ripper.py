"""RIPPER (Cohen 1995): an ordered list of rules, for the rarest class first."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.data.wording import counted
from workbench.engine.learners.account import Account
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.ranks import empty_histogram, rank_columns
from workbench.engine.learners.rules.rule import CONDITION, TrainingSet, matched
from workbench.engine.learners.rules.rule_set import learn_rules
from workbench.engine.learners.tree_memory import ranked_bytes
from workbench.engine.learners.vocabulary import Vocabulary
from workbench.engine.native.kernel import kernel
from workbench.engine.runtime.arrays import Floats, Ints, Records
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import indices, rising, shaped
from workbench.engine.storage.registry import stored


@stored("rules")
class RuleList(NamedTuple):
    conditions: Records
    ends: Ints
    """(rules,): where each rule's conditions end."""
    shares: Floats
    """(rules + 1, classes), among the training rows that each rule takes; last, the rest."""
    rows: Floats
    """(rules + 1,): the weight of those rows."""

    def outputs(self, values: Floats) -> Floats:
        return self.shares[_first_rules(self.conditions, self.ends, values)]

    @property
    def columns_used(self) -> Ints:
        return self.conditions["column"]

    def premises(self, words: Vocabulary) -> list[str]:
        """Write when each rule holds, and last the opening of the default."""
        premises = []
        for position, rule in enumerate(np.split(self.conditions, self.ends)):
            tests = [
                words.test(column, "=" if least == most else "≤", most)
                if most < np.inf
                else words.test(column, "≥", least)
                for column, least, most in rule.tolist()
            ]
            premises.append(
                f"If {' and '.join(tests)}" if tests else "Otherwise" if position else "Always"
            )
        return premises

    def as_text(self, words: Vocabulary) -> str:
        """Write one rule on a line. The first rule that holds decides."""
        rules = zip(self.premises(words), self.shares, self.rows, strict=True)
        return "\n".join(
            f"{premise}  →  {words.outcome(range(len(shares)), shares, rows)}"
            for premise, shares, rows in rules
        )

    def check_model(self, labels: Ints, classes: int) -> None:
        shaped(self.conditions, CONDITION, None)
        shaped(self.ends, "i8", None)
        rising(np.append(0, self.ends), len(self.conditions))
        indices(self.conditions["column"], len(labels))
        shaped(self.shares, "f8", len(self.ends) + 1, classes)


@dataclass(frozen=True)
class Ripper(Learner):
    name = "ripper"
    title = "Rules (RIPPER, JRip)"
    short_title = "RIPPER"
    summary = "A short, ordered list of if-then rules."
    noun = "RIPPER rules"
    citation = "Cohen 1995"

    passes: int = parameter(
        2, "Optimisation passes", "How often each rule is reconsidered.", high=20, search=(0, 4)
    )
    least_cover: float = parameter(
        2.0,
        "Minimum rows per rule",
        "A rule must be right on this many rows.",
        low=0.1,
        high=100_000,
        search=(1.0, 32.0),
    )

    @property
    def account(self) -> Account:
        passes = counted(self.passes, "optimisation pass")
        settings = f"with {passes} and a minimum cover of {self.least_cover:g} rows per rule"
        return Account(settings, missing="met no condition of a rule")

    def memory(self, size: Size) -> float:
        return ranked_bytes(size._replace(classes=2)) + 80 * size.rows

    def fit(self, samples: Samples, seed: int, progress: Progress) -> RuleList:
        values, classes, weights = samples.values, samples.classes, samples.weights
        ranked = rank_columns(samples, progress)
        histogram, state = empty_histogram(ranked, 2), np.array([seed], np.uint64)
        levels = np.diff(ranked.starts) - 1
        possible = float(np.where(samples.label_counts, levels, 2 * levels).sum())
        sizes = np.bincount(classes, weights, samples.class_count)
        order = np.argsort(sizes, kind="stable")
        conditions, ends, labels = np.empty(0, CONDITION), np.empty(0, np.int64), []
        rows = np.arange(len(classes))
        for label in order[sizes[order] > 0][:-1]:
            least = float(self.least_cover)
            training = TrainingSet(values, ranked, classes == label, weights, least, histogram)
            more, more_ends = learn_rules(
                training, rows, possible, self.passes, state, progress.stop_flag
            )
            progress.check()
            rows = rows[_first_rules(more, more_ends, values)[rows] == len(more_ends)]
            ends = np.concatenate((ends, len(conditions) + more_ends))
            conditions = np.concatenate((conditions, more), dtype=CONDITION)
            labels += [label] * len(more_ends)

        counts = np.zeros((len(ends) + 1, samples.class_count))
        np.add.at(counts, (_first_rules(conditions, ends, values), classes), weights)
        taken = counts.sum(axis=1)
        # A trace for each rule's own class settles ties, and serves a rule that takes no row.
        counts[np.arange(len(counts)), [*labels, order[-1]]] += 1e-9 * weights.mean()
        return RuleList(conditions, ends, counts / counts.sum(axis=1, keepdims=True), taken)


@kernel
def _first_rules(conditions: Records, ends: Ints, values: Floats) -> Ints:
    """For each row the first rule that covers it, or the number of rules."""
    firsts = np.empty(len(values), np.int64)
    for row in range(len(values)):
        first = start = 0
        for end in ends:
            if matched(conditions[start:end], values[row]) == end - start:
                break
            first, start = first + 1, end
        firsts[row] = first
    return firsts
