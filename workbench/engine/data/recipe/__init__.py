"""The steps that turn a table as read into the table that is learned from."""

from workbench.engine.data.recipe.file import load_recipe, save_recipe
from workbench.engine.data.recipe.recipe import Recipe

__all__ = ["Recipe", "load_recipe", "save_recipe"]
