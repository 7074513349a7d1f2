"""Recipes as JSON."""

import json
from dataclasses import MISSING, fields
from pathlib import Path
from typing import Any, get_args, get_origin

from workbench.engine.data.recipe.catalogue import STEPS
from workbench.engine.data.recipe.other_table import OtherTable
from workbench.engine.data.recipe.recipe import Recipe
from workbench.engine.data.recipe.step import Step
from workbench.engine.runtime.atomic import write_atomically
from workbench.engine.runtime.errors import UserError

FORMAT = "ensemble-workbench-recipe"
VERSION = 1
MOST_BYTES = 50_000_000


def recipe_to_json(recipe: Recipe) -> dict[str, Any]:
    steps = [
        {"step": step.key} | {f.name: _plain(getattr(step, f.name)) for f in fields(step)}
        for step in recipe.steps
    ]
    return {"format": FORMAT, "version": VERSION, "steps": steps}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return value.to_json() if isinstance(value, OtherTable) else value


def recipe_from_json(stored: Any, folder: Path | None = None) -> Recipe:
    """`folder` is that of the recipe, where the files that it names may be."""
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise UserError("It is not a recipe. Choose a file that was saved from the Data tab.")
    version, steps = stored.get("version"), stored.get("steps")
    if not isinstance(version, int) or not isinstance(steps, list):
        raise UserError("Its version or its list of steps is missing. Save the recipe again.")
    if version > VERSION:
        raise UserError("It comes from a newer Ensemble Workbench. Upgrade to open it.")
    return Recipe(tuple(_step(entry, number, folder) for number, entry in enumerate(steps, 1)))


def save_recipe(recipe: Recipe, path: Path | str) -> None:
    text = json.dumps(recipe_to_json(recipe), indent=2, ensure_ascii=False) + "\n"
    write_atomically(Path(path), [text])


def load_recipe(path: Path | str) -> Recipe:
    path = Path(path)
    try:
        if path.stat().st_size > MOST_BYTES:
            raise UserError("It is too large to be a recipe. Choose another file.")
        return recipe_from_json(json.loads(path.read_bytes()), path.absolute().parent)
    except OSError as error:
        cause = f"{error.strerror}."
    except (ValueError, RecursionError):
        cause = "It is damaged, or not a recipe. Choose a file that was saved from the Data tab."
    except UserError as error:
        cause = str(error)
    raise UserError(f"The recipe '{path.name}' cannot be read. {cause}")


def _step(entry: Any, number: int, folder: Path | None) -> Step:
    settings = dict(entry) if isinstance(entry, dict) else {}
    key = settings.pop("step", None)
    kind = STEPS.get(str(key))
    if kind is None:
        raise UserError(f"Step {number} is of an unknown kind, {key!r}. Correct or remove it.")
    values = {}
    for field in fields(kind):
        if field.name in settings or field.default is MISSING:
            try:
                values[field.name] = _typed(settings.pop(field.name), field.type, folder)
            except (KeyError, ValueError, OverflowError):
                raise UserError(f"In step {number}, '{field.name}' is missing or wrong.") from None
    if settings:
        raise UserError(f"Step {number} has an unknown setting, '{next(iter(settings))}'.")
    return kind(**values)


def _typed(value: Any, expected: Any, folder: Path | None) -> Any:
    """The JSON value as the field's type: a scalar or another table, or a tuple of such."""
    if expected is OtherTable:
        return OtherTable.from_json(value, folder)
    if get_origin(expected) is tuple and isinstance(value, list | tuple):
        kinds = get_args(expected)
        kinds = kinds[:1] * len(value) if kinds[-1] is ... else kinds
        return tuple(_typed(item, kind, folder) for item, kind in zip(value, kinds, strict=True))
    if type(value) is expected or (expected is float and type(value) is int):
        return expected(value)
    raise ValueError
