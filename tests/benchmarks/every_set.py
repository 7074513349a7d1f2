"""Every real data set through every panel, with few folds and members. Prints each message."""

from tests.benchmarks.window import toured
from tests.shared import SHARED


def run(report):
    tables = sorted((SHARED / "data").glob("*/*.*"), key=lambda file: file.stat().st_size)
    tables = [file for file in tables if file.suffix in (".arff", ".csv")]
    print(f"\n{len(tables)} sets and MNIST's test images. Target: a result or a clear message.")
    for file in (*tables, *(SHARED / "data/mnist").glob("t10k-images*")):
        found = report.kept(file.name, lambda file=file: toured(file, "--quick"))
        for step, message in found["messages"].items():
            print(f"{file.name}, {step}: {message}", flush=True)
