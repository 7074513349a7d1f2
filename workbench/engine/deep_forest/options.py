"""How a cascade is grown, whether as a learner or as a pool to prune."""

from dataclasses import dataclass

from workbench.engine.runtime.parameters import Configurable, parameter

_LONGEST_SIDE = 100_000


@dataclass(frozen=True, kw_only=True)
class CascadeOptions(Configurable):
    trees: int = parameter(
        10,
        "Trees in a forest",
        "Of a deep forest. More are steadier, and slower.",
        low=1,
        high=1000,
    )
    most_layers: int = parameter(
        10,
        "Most layers",
        "A deep forest stops sooner if a layer does not help.",
        low=1,
        high=100,
    )
    scan: str = parameter(
        "none",
        "Scan the columns",
        "For numeric columns in order, as in a spectrum or an image: sliding windows find shapes "
        "wherever they lie.",
        choices={"none": "No", "sequence": "As a sequence", "image": "As an image"},
    )
    height: int = parameter(
        0,
        "Image height",
        "In pixels. If both are 0, the image is square.",
        high=_LONGEST_SIDE,
    )
    width: int = parameter(
        0,
        "Image width",
        "The pixels come line by line. 0 works it out.",
        high=_LONGEST_SIDE,
    )
    windows: str = parameter(
        "", "Window sizes", "Such as 7 10 13. Left empty, three sizes are chosen to suit."
    )

    def uses(self, name: str) -> bool:
        if name in ("height", "width"):
            return self.scan == "image"
        return self.scan != "none" if name == "windows" else True
