"""The first cases of the fuzzer. `python -m tests.benchmarks.fuzzing 600` goes on from there."""

import pytest

from tests.benchmarks.fuzzing import TARGETS, try_case

CASES = 60


@pytest.mark.slow
@pytest.mark.parametrize("name", TARGETS)
def test_a_spoiled_input_gives_a_sound_result_or_a_refusal(name, tmp_path):
    for number in range(0, CASES, TARGETS[name].every):
        print(f"python -m tests.benchmarks.fuzzing 60 {name} --first {number} --cases 1")
        try_case(name, number, tmp_path)
