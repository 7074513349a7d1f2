"""What the user has had explained. Only the window does that; reports and projects then have it."""

from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from workbench.engine.evaluation.result import Identity, RunResult
from workbench.engine.explaining.cases import CaseExplanation
from workbench.engine.explaining.columns import Importance
from workbench.engine.storage.registry import stored


@stored("explanations")
class Explanations(NamedTuple):
    importances: tuple[tuple[Identity, Importance], ...] = ()
    cases: tuple[CaseExplanation, ...] = ()
    """Those that the user has added to the report."""


_kept: WeakKeyDictionary[RunResult, Explanations] = WeakKeyDictionary()


def explanations_of(result: RunResult) -> Explanations:
    return _kept.get(result, Explanations())


def importance_of(result: RunResult, identity: Identity) -> Importance | None:
    return dict(explanations_of(result).importances).get(identity)


def keep_importance(result: RunResult, identity: Identity, found: Importance) -> None:
    earlier = explanations_of(result)
    importances = dict(earlier.importances) | {identity: found}
    _kept[result] = earlier._replace(importances=tuple(importances.items()))


def keep_cases(result: RunResult, cases: Iterable[CaseExplanation]) -> None:
    _kept[result] = explanations_of(result)._replace(cases=tuple(cases))


def kept_with(results: Iterable[RunResult]) -> tuple[tuple[RunResult, Explanations], ...]:
    return tuple((result, _kept[result]) for result in results if result in _kept)


def keep_all(explained: Iterable[tuple[RunResult, Explanations]]) -> None:
    _kept.update(explained)
