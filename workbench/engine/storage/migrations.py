"""Rewrites the JSON of an earlier format as that of the next, one version at a time."""

from collections.abc import Callable
from typing import Any

_ALL_ROWS = 100_000_000
_NO_DRAFT = {
    "type": "study-draft",
    "fields": {
        "files": [],
        "kind": "stack",
        "pruning": {
            "type": "study-prune-options",
            "fields": {
                "ablation": False,
                "noise": False,
                "noise_levels": "0, 0.02, 0.04, 0.08",
                "noise_repeats": 10,
            },
        },
    },
}

# Spelled out, not taken from today's defaults: an earlier run must keep the meaning that it had.
_ADDED_IN_2: dict[str, dict[str, Any]] = {
    "samples": {"groups": None},
    "standard-inputs": {"lumped": []},
    "member-run": {"layers": []},
    "judged-pool": {"cascade": None},
    "final-pool": {"cascade_seconds": 0.0},
    "prune-settings": {
        "most_rows": _ALL_ROWS,
        "trees": 10,
        "most_layers": 10,
        "scan": "none",
        "height": 0,
        "width": 0,
        "windows": "",
    },
    "learner/svm": {"most_labels": 1000},
    "learner/logistic": {"most_rows": _ALL_ROWS, "most_labels": 1000},
    "learner/discriminant": {"most_rows": _ALL_ROWS, "most_labels": 1000},
    # A project ends last, so the values of its draft shift no other value's number.
    "project": {"studies": [], "draft": _NO_DRAFT, "test_files": []},
}


def _with_fields(stored: Any, added: dict[str, dict[str, Any]]) -> Any:
    if isinstance(stored, list):
        return [item if type(item) is str else _with_fields(item, added) for item in stored]
    if not isinstance(stored, dict):
        return stored
    entry = {key: _with_fields(part, added) for key, part in stored.items()}
    if entry.keys() == {"type", "fields"}:
        entry["fields"] |= added.get(entry["type"], {})
    return entry


MIGRATIONS: dict[int, Callable[[Any], Any]] = {1: lambda stored: _with_fields(stored, _ADDED_IN_2)}
VERSION = len(MIGRATIONS) + 1
