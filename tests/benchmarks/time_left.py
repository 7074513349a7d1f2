"""The estimate of time left on real sets. The suite `odd_shapes` has it for the odd tables."""

from tests.benchmarks.odd_shapes import kept_run, time_left_text

CASES = (
    ("stack", "satimage"),
    ("stack", "letter"),
    ("stack", "adult"),
    ("paper", "spectrometer"),  # 48 classes, so that level 1 is costly
    ("paper", "soybean"),
    ("paper", "waveform"),
    ("prune", "satimage"),
    ("prune", "letter"),
    ("prune", "adult"),
)


def run(report):
    print(f"\n{'':22}seconds  run's MB  estimated  time left over the truth (by processor time)")
    for kind, name in CASES:
        found = kept_run(report, kind, name, 1, "run")
        seconds, _, megabytes = found["stages"]["run"]
        memory = f"{megabytes:10.0f}{found['estimated megabytes']:11.0f}"
        print(f"{kind:6}{name:16}{seconds:7.1f}{memory}  {time_left_text(found)}", flush=True)
    print("Target: from 0.5 to 2, between a tenth and nine tenths of the run.")
