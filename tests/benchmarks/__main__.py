import argparse
from importlib import import_module
from pathlib import Path

from tests.benchmarks.report import Report

SUITES = sorted(
    file.stem
    for file in Path(__file__).parent.glob("*.py")
    if "\ndef run(report" in file.read_text(encoding="utf-8")
)

parser = argparse.ArgumentParser(
    prog="python -m tests.benchmarks",
    description="Runs us and each peer side by side. Finished rows are kept, so a run resumes.",
)
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"default: {' '.join(SUITES)}")
parser.add_argument("--fresh", action="store_true", help="measure the finished rows again")
arguments = parser.parse_args()
if unknown := set(arguments.suites) - set(SUITES):
    parser.error(f"no such suite: {', '.join(unknown)}")
for suite in arguments.suites or SUITES:
    import_module(f"tests.benchmarks.{suite}").run(Report(suite, arguments.fresh))
