"""Real data sets and Weka's results, which live beside the checkout when they are there at all."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
STACKING_SETS = sorted(path.stem for path in (SHARED / "data/stacking").glob("*.arff"))

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is not there")
