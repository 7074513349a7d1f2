"""Finds the two columns that say where each row is on a map."""

import re
from typing import NamedTuple

import numpy as np

from workbench.engine.data.table import Column, Kind, Role, Table

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_OF_MAPS = {"utm", "gps", "coord", "coords", "coordinate", "wgs", "map", "grid"}
_FILLERS = _OF_MAPS | {"decimal", "dd", "deg", "degrees", "m", "km", "84", "site", "plot", "point"}
_DEGREES = ({"lon", "long", "lng", "longitude"}, {"lat", "latitude"})
_GRID = ({"easting", "eastings"}, {"northing", "northings"})
_PLAIN = ({"x", "east", "xcoord", "utmx", "utme"}, {"y", "north", "ycoord", "utmy", "utmn"})
_ANY_AXIS = set[str]().union(*_DEGREES, *_GRID, *_PLAIN)
_LEAST_METRES = 10_000
_LEAST_PLACES = 4


class Coordinates(NamedTuple):
    east: Column
    north: Column

    @property
    def in_degrees(self) -> bool:
        named = _is_named(self.east, _DEGREES[0]) and _is_named(self.north, _DEGREES[1])
        return named and not ((abs(self.east.values) > 360) | (abs(self.north.values) > 90)).any()


def find_coordinates(table: Table) -> Coordinates | None:
    """Return the first pair of columns whose names and values are those of coordinates."""
    numbers = [c for c in table.columns if c.kind is Kind.NUMERIC and c.role is not Role.CLASS]
    numbers = [column for column in numbers if _is_named(column, _ANY_AXIS)]
    for names in (_DEGREES, _GRID, _PLAIN):
        east, north = (next((c for c in numbers if _is_named(c, n)), None) for n in names)
        if not (east and north and _varies(east) and _varies(north)):
            continue
        pair = Coordinates(east, north)
        if pair.in_degrees or names is _GRID or (names is _PLAIN and all(map(_on_a_map, pair))):
            return pair
    return None


def _words(column: Column) -> set[str]:
    return {word.lower() for word in _WORD.findall(column.name)}


def _is_named(column: Column, names: set[str]) -> bool:
    words = _words(column) - _FILLERS
    return len(words) == 1 and words <= names


def _varies(column: Column) -> bool:
    return len(np.unique(column.values[~column.is_missing])) >= _LEAST_PLACES


def _on_a_map(column: Column) -> bool:
    """Many things are called x and y. A map's are named so, or are metres from a far origin."""
    if _words(column) & _OF_MAPS or re.search("utm|coord", column.name.lower()):
        return True
    return bool(np.nanmin(abs(column.values)) >= _LEAST_METRES)
