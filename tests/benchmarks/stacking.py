"""Nested stacking of the paper's six learners under SMO."""

from tests.benchmarks.processes import ours, scikit_learn, weka_stack

SETS = ("balance-scale", "vertebral-column", "glass", "ecoli", "ionosphere", "vehicle", "sonar")


def run(report):
    def on_all_cores(name):
        return ours("stack", name, 0)

    report.compare(
        "Stacking, against Weka",
        SETS,
        on_all_cores,
        weka_stack,
        "50, and no set under 15",
    )
    report.compare(
        "Stacking, against scikit-learn",
        SETS,
        on_all_cores,
        lambda name: scikit_learn("stack", name),
        "15",
    )
    report.compare(
        "Stacking on two cores, against our own one",
        SETS,
        lambda name: ours("stack", name, 2),
        lambda name: ours("stack", name, 1),
        "1.8",
    )
