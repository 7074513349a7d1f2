import os

import pytest

from workbench.engine.native import processor

HASWELL = "cmov cx8 cx16 crc32 fxsr mmx popcnt sahf sse sse2 sse3 sse4.1 sse4.2 ssse3 avx avx2 bmi "
HASWELL += "bmi2 f16c fma lzcnt movbe xsave"
SKYLAKE_SERVER = f"{HASWELL} avx512bw avx512cd avx512dq avx512f avx512vl"


@pytest.fixture
def target_on(monkeypatch, tmp_path):
    def choose(features, lacking="", shipped=("x86-64-v3", "x86-64-v4"), **environment):
        for family in shipped:
            (tmp_path / family).mkdir(exist_ok=True)
        flags = ",".join(("-" if name == lacking else "+") + name for name in features.split())
        monkeypatch.setattr(processor, "SHIPPED", tmp_path)
        monkeypatch.setattr(processor, "_host", lambda: ("host", flags))
        monkeypatch.setattr(processor.platform, "machine", lambda: "AMD64")
        monkeypatch.setattr(os, "environ", environment)
        return processor.choose_target.__wrapped__()[0]

    return choose


def test_the_fastest_shipped_family_is_taken(target_on):
    assert target_on(SKYLAKE_SERVER, shipped=()) == "host"
    assert target_on(SKYLAKE_SERVER, shipped=["x86-64-v3"]) == "x86-64-v3"
    assert target_on(SKYLAKE_SERVER) == "x86-64-v4"
    assert target_on(HASWELL) == "x86-64-v3"


def test_one_missing_instruction_rules_a_family_out(target_on):
    for feature in SKYLAKE_SERVER.split():
        expected = "x86-64-v3" if "512" in feature else "host"
        assert target_on(SKYLAKE_SERVER, lacking=feature) == expected


def test_a_user_s_own_choice_stands(target_on):
    assert target_on(SKYLAKE_SERVER, NUMBA_CPU_NAME="generic") == "generic"
