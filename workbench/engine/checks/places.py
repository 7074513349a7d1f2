"""Coordinates, which mean that a test row may have a close neighbour among the training rows."""

from collections.abc import Iterator

from workbench.engine.checks.advice import Advice, names_of
from workbench.engine.data.coordinates import find_coordinates
from workbench.engine.data.table import Column, Table
from workbench.engine.data.wording import listed


def coordinates(table: Table, target: Column) -> Iterator[Advice]:
    if pair := find_coordinates(table):
        yield Advice(
            "coordinates",
            "The rows have coordinates",
            f"{listed(names_of(pair))} look like coordinates. Rows that lie close together tend "
            "to be alike, so a random test says how well the model does between the places that "
            "were sampled. To learn how well it does in a new area, test by place.",
            names_of(pair),
        )
