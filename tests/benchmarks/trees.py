"""100 trees on one thread, fitted on 70% of the rows and predicting the rest."""

from tests.benchmarks.processes import ours, scikit_learn

SETS = ("sonar", "vehicle", "spambase", "waveform", "satimage", "letter", "shuttle", "adult")


def run(report):
    for kind in ("forest", "bagging"):
        report.compare(
            f"{kind}, against scikit-learn",
            SETS,
            lambda name, kind=kind: ours("trees", name, kind),
            lambda name, kind=kind: scikit_learn("trees", name, kind),
            "2, and slower on no set",
        )
    report.compare(
        "Predicting alone with the forest, against scikit-learn",
        SETS[2:],
        lambda name: ours("forest_predictions", name),
        lambda name: scikit_learn("forest_predictions", name),
        "faster on Adult",
    )
