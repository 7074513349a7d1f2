"""A name for a run, from what sets it apart from the first run on its table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import PredictNumber
from workbench.engine.data.recipe.step import Edit, Step
from workbench.engine.data.table import Column, Role
from workbench.engine.data.wording import counted, shortened
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.pairs import target_text
from workbench.engine.evaluation.result import RunResult
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.learners.learner import Learner
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.stacking.limit import Limit
from workbench.engine.stacking.presets import PAPER
from workbench.engine.stacking.result import StackResult
from workbench.engine.stacking.settings import StackSettings

_MOST_PARTS = 2
_COUNTED = {"folds": "fold", "repeats": "repeat", "pool_size": "member"}
_PHRASES = {
    "seed": "seed {}",
    "test_percent": "{}% tested",
    "metric": "by {}",
    "test": "{}",
    "pool": "{}",
    "costs": "costs {}",
}


def name_by_differences(run: PastRun[Any], earlier: Sequence[PastRun[Any]]) -> str:
    """Such as "C4.5 alone, with SNV". Empty if nothing sets it apart. No two runs get one name."""
    on_table = [other for other in earlier if other.source is run.source]
    first = next(
        (other for other in on_table if other.result.settings.task is run.result.settings.task),
        None,
    )
    settings, parts = run.result.settings, []
    if isinstance(settings, StackSettings) and settings.alone:
        parts.append(f"{settings.members[0].label} alone")
    if first:
        parts += _differences(run, first)
    elif on_table:  # Its learners and settings have nothing in common with those runs'.
        parts.insert(0, f"predicts {target_text(run.result)}")
    return _unique(_in_brief(parts), earlier) if parts else ""


def name_of_variant(
    variant: StackResult, original: PastRun[StackResult], others: Sequence[PastRun[Any]]
) -> str:
    """Such as "Run 1, without NB"."""
    parts = list(_differences(replace(original, result=variant), original))
    if variant.settings.alone and not original.result.settings.alone:
        parts.insert(0, f"{variant.settings.members[0].label} alone")
    if variant.threshold_by_hand is not None and (threshold := variant.threshold_in_use):
        parts.append(f"threshold {threshold.value:.3g}")
    return _unique(f"{original.name}, {_in_brief(parts) or 'what if'}", others)


def _in_brief(parts: list[str]) -> str:
    return ", ".join(parts[:_MOST_PARTS]) + (", …" if parts[_MOST_PARTS:] else "")


def _unique(name: str, others: Sequence[PastRun[Any]]) -> str:
    taken = {other.name for other in others}
    names = (name if copy == 1 else f"{name} ({copy})" for copy in count(1))
    return next(name for name in names if name not in taken)


def _differences(run: PastRun[Any], first: PastRun[Any]) -> Iterator[str]:
    own, usual = run.result.settings, first.result.settings
    target, earlier = _target(run.result), _target(first.result)
    if other_target := target.name != earlier.name:
        yield f"predicts {shortened(target.name, 20)}"
    if isinstance(own, StackSettings):
        paper = {name: getattr(PAPER, name) for name in ("members", "metas", "meta_input")}
        if own.changed(**paper) == own and usual.changed(**paper) != usual:
            yield "Lanes et al."
            usual = usual.changed(**paper)
        yield from _of_stack(own, usual)
    if target.scale is not earlier.scale:
        yield f"{target.scale} scale"
    yield from _of_steps(run.recipe, first.recipe) if not other_target else ()
    # A balancing step and a test file are named in their own words.
    alike = usual.changed(test="file") if own.test == "file" else usual
    if any(step.balances for step in (*own.steps, *usual.steps)):
        alike = alike.changed(steps=(), balance=own.balance)
    yield from _of_parameters(own, alike)
    if own.test_table and own.test_table.name != (usual.test_table and usual.test_table.name):
        yield f"tested on {shortened(own.test_table.name, 20)}"
    if isinstance(own, PruneSettings):
        if own.learners and own.learners != usual.learners:
            yield _labels(own.learners)
        if set(own.methods) != set(usual.methods):
            yield "other rivals"


def _target(result: RunResult) -> Column:
    return result.table.with_role(Role.CLASS)[0]


def _of_stack(own: StackSettings, usual: StackSettings) -> Iterator[str]:
    before = {member.key: member for member in usual.members}
    added = [member for member in own.members if member.key not in before]
    left_out = [one for key, one in before.items() if key not in {m.key for m in own.members}]
    if not own.alone:
        if usual.alone or len(added) + len(left_out) >= min(len(own.members), 4):
            few = len(own.members) <= 3
            yield _labels(own.members) if few else f"stack of {len(own.members)}"
        else:
            yield from [f"with {_labels(added)}"] if added else ()
            yield from [f"without {_labels(left_out)}"] if left_out else ()
        if own.metas != usual.metas and not usual.alone:
            one, *others = own.metas
            yield f"level 1 picked from {len(own.metas)}" if others else f"level 1: {one.label}"
    for member in own.members:
        other = before.get(member.key, type(member)() if own.alone else member)
        prefix = "" if own.alone else f"{member.label} "
        yield from (prefix + part for part in _of_parameters(member, other))


def _labels(learners: Sequence[Learner]) -> str:
    return " + ".join(learner.label for learner in learners)


def _of_steps(own: Recipe, usual: Recipe) -> Iterator[str]:
    now, before = (
        [step for step in recipe.steps if step.enabled and not isinstance(step, PredictNumber)]
        for recipe in (own, usual)
    )
    new, old = [s for s in now if s not in before], [s for s in before if s not in now]
    # An edit's title, such as "Set the role", does not say what was done, or to which column.
    yield from (_deed(step) for step in new if isinstance(step, Edit))
    yield from (f"did not {_deed(step)}" for step in old if isinstance(step, Edit))
    added, gone = (
        dict.fromkeys(_short_title(step) for step in steps if not isinstance(step, Edit))
        for steps in (new, old)
    )
    yield from (f"{title} changed" if title in gone else f"with {title}" for title in added)
    yield from (f"without {title}" for title in gone if title not in added)


def _deed(edit: Edit) -> str:
    return shortened(_within_sentence(edit.describe()), 50)


def _short_title(step: Step) -> str:
    """Its abbreviation or author, where its title has one in brackets."""
    bracketed = re.search(r"\((.+)\)", step.title)
    return bracketed[1] if bracketed else f"'{step.title}'"


def _of_parameters(own: RunSettings | Learner, usual: RunSettings | Learner) -> Iterator[str]:
    for name, declared in own.parameters().items():
        value = getattr(own, name)
        if name == "jobs" or not own.uses(name) or value == getattr(usual, name):
            continue
        label, text = _within_sentence(declared.label), declared.text(value)
        if isinstance(value, bool):
            yield label if value else f"{label}: no"
        elif name == "prune":
            limit = Limit.parse(value)
            yield limit.words if limit.most else "pruned"
        elif declared.is_auto(value):
            yield f"{label} chosen"
        elif name in _COUNTED:
            yield counted(value, _COUNTED[name])
        elif name in _PHRASES:
            yield _PHRASES[name].format(_within_sentence(text) if declared.choices else text)
        else:
            yield f"{label}: {text}"


def _within_sentence(words: str) -> str:
    """An abbreviation keeps its capitals."""
    return words[0].lower() + words[1:] if words[1:2].islower() or words[1:2] == " " else words
