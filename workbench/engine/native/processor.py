"""Which processor kernels are compiled for: this very one, or a family that came ready-made."""

import os
import platform
from functools import cache
from pathlib import Path

SHIPPED = Path(__file__).with_name("compiled")
"""Only a bundle has it. It holds a cache of kernels for each of some families."""

_V2 = "cmov cx8 cx16 crc32 fxsr mmx popcnt sahf sse sse2 sse3 sse4.1 sse4.2 ssse3"
_V3 = f"{_V2} avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave"
_V4 = f"{_V3} avx512bw avx512cd avx512dq avx512f avx512vl"


def families_supported() -> list[str]:
    """LLVM's names for those whose every instruction runs here. The fastest comes first."""
    if platform.machine().lower() in ("arm64", "aarch64"):
        return ["apple-m1" if platform.system() == "Darwin" else "generic"]
    present = {feature[1:] for feature in _host()[1].split(",") if feature.startswith("+")}
    needs = {"x86-64-v4": _V4, "x86-64-v3": _V3}
    return [family for family, features in needs.items() if present >= set(features.split())]


@cache
def choose_target() -> tuple[str, str]:
    """Return the name and features of the processor to compile for. Call it before numba runs."""
    if "NUMBA_CPU_NAME" not in os.environ and SHIPPED.is_dir():
        for family in families_supported():
            if (SHIPPED / family).is_dir():
                os.environ.update(compiling_for(family))
                break
    name, features = _host()
    return os.environ.get("NUMBA_CPU_NAME", name), os.environ.get("NUMBA_CPU_FEATURES", features)


def compiling_for(family: str) -> dict[str, str]:
    """Return the environment variables that make numba compile for this family.

    Unless it is given features, numba adds the host's, and Windows keeps no empty variable.
    """
    harmless = "+sse2" if family.startswith("x86") else "+neon"
    return {"NUMBA_CPU_NAME": family, "NUMBA_CPU_FEATURES": harmless}


def _host() -> tuple[str, str]:
    from llvmlite import binding

    try:  # LLVM leaves out an instruction that the operating system does not support.
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return binding.get_host_cpu_name(), features
