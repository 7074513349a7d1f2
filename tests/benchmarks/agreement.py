"""Our predictions against Weka's, row by row, on the 54 sets."""

from statistics import mean, median

from tests.shared import STACKING_SETS, cross_validate, shared_problem, weka_predictions
from workbench.engine.catalogue import PAPER_LEARNERS


def run(report):
    print("\nAgreement with Weka")
    for learner in PAPER_LEARNERS:
        sets = [name for name in STACKING_SETS if learner.name in weka_predictions(name)]
        rows = {
            name: report.kept(f"{learner.name}: {name}", lambda a=learner, b=name: _compare(a, b))
            for name in sets
        }
        same, ours, wekas = zip(*rows.values(), strict=True)
        print(
            f"{learner.name:7} same prediction (median of {len(sets)} sets) {median(same):.2%}; "
            f"mean accuracy {mean(ours):.2%}, Weka's {mean(wekas):.2%}",
            flush=True,
        )
        if learner.name in ("nb", "smo", "c45"):  # the others draw random numbers
            for name in (name for name in sets if rows[name][0] < 0.95):
                print(
                    "        {}: same {:.1%}; accuracy {:.1%}, Weka's {:.1%}".format(
                        name, *rows[name]
                    )
                )


def _compare(learner, name):
    samples, wekas = shared_problem(name).samples, weka_predictions(name)[learner.name]
    ours = cross_validate(learner, samples, jobs=0)
    return (
        (ours == wekas).mean(),
        (ours == samples.classes).mean(),
        (wekas == samples.classes).mean(),
    )
