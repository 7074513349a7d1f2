"""Ready-made choices of learners. A preset never sets the protocol."""

from workbench.engine.learners.catalogue import PAPER_LEARNERS
from workbench.engine.stacking.settings import StackSettings

PRESETS = {"paper": StackSettings(members=PAPER_LEARNERS, metas=PAPER_LEARNERS)}
