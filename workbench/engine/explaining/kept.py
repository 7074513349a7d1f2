"""What the user has had explained. Only the window does that; reports and projects then have it."""

from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.result import Identity, RunResult
from workbench.engine.explaining.cases import CaseExplanation
from workbench.engine.explaining.columns import Importance
from workbench.engine.stacking.result import StackResult
from workbench.engine.storage.registry import stored


@stored("explanations")
class Explanations(NamedTuple):
    importances: tuple[tuple[Identity, Importance], ...] = ()
    cases: tuple[CaseExplanation, ...] = ()
    """Those that the user has added to the report."""


_kept: WeakKeyDictionary[Plan, dict[object, Explanations]] = WeakKeyDictionary()


def _key(result: RunResult) -> object:
    """A threshold changes no explanation, and a case of a pool names the subset that it is for."""
    return result.settings if isinstance(result, StackResult) else None


def _keep(result: RunResult, explanations: Explanations) -> None:
    _kept.setdefault(result.plan, {})[_key(result)] = explanations


def explanations_of(result: RunResult) -> Explanations:
    return _kept.get(result.plan, {}).get(_key(result), Explanations())


def importance_of(result: RunResult, identity: Identity) -> Importance | None:
    return dict(explanations_of(result).importances).get(identity)


def keep_importance(result: RunResult, identity: Identity, found: Importance) -> None:
    earlier = explanations_of(result)
    importances = dict(earlier.importances) | {identity: found}
    _keep(result, earlier._replace(importances=tuple(importances.items())))


def keep_cases(result: RunResult, cases: Iterable[CaseExplanation]) -> None:
    _keep(result, explanations_of(result)._replace(cases=tuple(cases)))


def kept_with(results: Iterable[RunResult]) -> tuple[tuple[RunResult, Explanations], ...]:
    return tuple((result, found) for result in results if any(found := explanations_of(result)))


def keep_all(explained: Iterable[tuple[RunResult, Explanations]]) -> None:
    for result, explanations in explained:
        _keep(result, explanations)
