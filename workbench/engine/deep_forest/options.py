"""How a cascade is grown, whether as a learner or as a pool to prune."""

from dataclasses import dataclass

from workbench.engine.runtime.parameters import AUTOMATIC, Configurable, parameter

_LONGEST_SIDE = 100_000


def trees_parameter(search: tuple[int, int] | None = None) -> int:
    """Only a learner can have its training rows choose, so a pool's has no `search`."""
    return parameter(
        10,
        "Trees per forest",
        "More trees make each forest of a deep forest more stable, and slower.",
        low=1,
        high=1000,
        search=search,
    )


@dataclass(frozen=True, kw_only=True)
class CascadeOptions(Configurable):
    trees: int = trees_parameter()
    most_layers: int = parameter(
        10,
        "Maximum layers",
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
        "The height in pixels. If the width is automatic too, the image is square.",
        high=_LONGEST_SIDE,
        special=AUTOMATIC,
    )
    width: int = parameter(
        0,
        "Image width",
        "The width in pixels, which come line by line. 0 works it out from the height.",
        high=_LONGEST_SIDE,
        special=AUTOMATIC,
    )
    windows: str = parameter(
        "", "Window sizes", "For example, 7 10 13. If this is empty, three sizes are chosen."
    )

    def uses(self, name: str) -> bool:
        if name in ("height", "width"):
            return self.scan == "image"
        return self.scan != "none" if name == "windows" else super().uses(name)
