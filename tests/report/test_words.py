"""The methods paragraph says what was done, and nothing that was not."""

import re
from dataclasses import replace

import numpy as np
import pytest

from workbench.engine.catalogue import learners_named
from workbench.engine.data.reading import Reading, read_source
from workbench.engine.data.recipe import Recipe, columns, learned
from workbench.engine.data.table import Role
from workbench.engine.deep_forest.options import CascadeOptions
from workbench.engine.explaining.columns import measure_importance
from workbench.engine.explaining.kept import keep_importance
from workbench.engine.learners.forest import RandomForest
from workbench.engine.learners.logistic import Logistic
from workbench.engine.learners.smo import Smo
from workbench.engine.learners.svm import Svm
from workbench.engine.pruning.methods import METHODS
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import METAS, metas_named
from workbench.engine.stacking.run import with_threshold
from workbench.report.citations import WORKS
from workbench.report.document import Paragraph, Section, Table
from workbench.report.runs import report_on


def report_of(*runs):
    return report_on(runs, Progress())


def methods_of(run):
    """It fails unless the citations and the references match one for one."""
    [section] = [part for part in report_of(run).parts if part.title == "Methods"]
    *paragraphs, references = section.parts
    text = " ".join(paragraph.text for paragraph in paragraphs)
    surname = r"(?:le |van )?[A-Z][\w-]+"
    name = rf"{surname}(?: et al\.| and {surname})?"
    cited = {" ".join(pair) for pair in re.findall(rf"({name}) \(?((?:19|20)\d\d[ab]?)", text)}
    assert {WORKS[citation] for citation in cited} == {part.text for part in references.parts}
    return text


@pytest.mark.parametrize(
    ("changes", "said", "unsaid"),
    [
        ({}, "stratified 3-fold cross-validation. Level 1 was trained", "optimistic"),
        ({"repeats": 2, "seed": 9}, "repeated 2 times", "seed 1."),
        ({"protocol": "paper"}, "the stack's scores are optimistic", "no test row"),
        ({"test": "split"}, "on 30 rows held out by one stratified random split", "Nadeau"),
        ({"test": "time", "time_column": "-depth"}, "came last by '-depth'", "cross-valid"),
        ({"metas": metas_named("mlr,vote")}, "within each training set", "Džeroski"),
        ({"members": (RandomForest(trees=5),)}, "(Breiman 2001) with 5 trees", "diversity"),
        ({"tune_threshold": True, "positive": "oak"}, "a row 'oak' was chosen within", "fixed"),
    ],
)
def test_stacking(plants, stacked, changes, said, unsaid):
    text = methods_of(stacked(plants(), **changes))
    assert said in text
    assert unsaid not in text


def test_the_recipe_and_groups(plants, stacked):
    steps = columns.SetRole(("plot",), Role.GROUP), learned.Discretise(enabled=False)
    text = methods_of(stacked(plants(), Recipe(steps), folds=20))
    assert "from 2 predictors in 90 rows" in text
    assert "12-fold" in text
    assert "same 'plot' stayed on one side" in text
    assert "iscretise" not in text


def test_pruning(plants, pruned):
    usual = methods_of(pruned(plants(), most_kept=3))
    paper = methods_of(pruned(plants(), validation="set-aside", loss="votes", repeats=1))
    for words in ("out-of-bag", "Brier score of its", "at most 3 members", "Nadeau"):
        assert (words in usual, words in paper) == (True, False)
    assert "reconstructed" in paper


def test_every_learners_citation_has_its_reference():
    assert {learner.citation for learner in METAS.values()} - {""} <= set(WORKS)


def test_flattered_scores_are_labelled_wherever_they_show(plants, stacked):
    paper, plain = stacked(plants(), protocol="paper"), stacked(plants())
    moved = replace(plain, result=with_threshold(plain.result, 0.3))
    for run, mark in ((paper, "(optimistic)"), (moved, "(in hindsight)")):
        tables = [part for _, part in report_of(run).walk() if isinstance(part, Table)]
        [board] = [table for table in tables if table.title.startswith("Scores")]
        assert str(board.rows[board.strong][0]) == f"The stack {mark}"
        assert sum(table.title.endswith(mark) for table in tables) == 7
    assert "fixed with the test results known, at 0.300" in methods_of(moved)
    overview, differences, *pairs = report_of(paper, plain, moved).parts[0].parts[3:]
    assert len(pairs) == 2 and all("the test flatters it" in pair.caption for pair in pairs)
    scores = ["Accuracy (optimistic)", "Accuracy", "Accuracy (in hindsight)"]
    assert [row[1] for row in overview.rows] == scores
    assert [row[0] for row in differences.rows] == ["Protocol"]


def test_a_report_opens_with_the_verdict(plants, pruned):
    run = pruned(plants())
    parts = report_of(run).parts
    assert all(isinstance(part, Section) for part in parts)
    assert [part.title for part in parts[:5]] == ["Verdict", "Data", "Recipe", "Results", "Methods"]
    assert parts[0].parts[0].text == run.result.verdict


def test_the_methods_name_the_version_that_made_the_run(plants, stacked):
    run = stacked(plants())
    older = replace(run, versions=run.versions | {"ensemble-workbench": "0.0.7"})
    assert "used Ensemble Workbench 0.0.7," in methods_of(older)


def test_the_methods_say_what_became_of_low_and_missing_values(stacked):
    rows = (f"{'<0.5' if n % 7 == 0 else n},{n % 5 or ''},{'ab'[n % 2]}" for n in range(30))
    text = methods_of(stacked(read_source("\n".join(["lead,ticks,kind", *rows]), Reading())))
    assert "Values below a limit were read as half their limit. " in text
    assert "The predictors had 6 missing values, in 6 rows." in text
    assert "For NB, a missing value was left out of the likelihood." in text
    assert "For C4.5, a missing value sent its row down every branch" in text


def test_a_report_shows_the_columns_that_were_measured(plants, stacked):
    run = stacked(plants(rows=200))
    main = run.result.main
    keep_importance(run.result, main.identity, measure_importance(run.result, main, Progress()))
    report = report_on([run], Progress())
    [table] = [part for _, part in report.walk() if getattr(part, "title", "").startswith("Which")]
    name, rise, (low, high), stands_out = table.rows[0]
    assert (str(name), stands_out) == ("leaf size", "yes")
    assert 0 < low.value < rise.value < high.value
    assert "(Casalicchio et al. 2019)" in methods_of(run)


@pytest.mark.parametrize("learner", METAS.values(), ids=METAS)
def test_a_learner_accounts_for_each_setting_and_for_missing_values(learner):
    learner = learner.untuned
    told_elsewhere = {"most_rows", "most_labels", "forests", *CascadeOptions.parameters()}
    for name, declared in learner.parameters().items():
        if name not in told_elsewhere and learner.uses(name):
            values = (True, False, declared.high, declared.low, *dict(declared.choices))
            other = next(v for v in values if declared.accepts(v) and v != getattr(learner, name))
            assert learner.changed(**{name: other}).account != learner.account, name
    assert learner.account.missing or learner.encoding


def test_the_methods_give_penalties_transforms_samples_and_weights(plants, stacked):
    members = Logistic(cost=0.25, most_rows=50), Svm(), Smo()
    source = replace(plants(), weights=np.arange(90) % 3 + 1.0)
    text = methods_of(stacked(source, members=members, balance=True))
    for words in (
        "(LR; le Cessie and van Houwelingen 1992)",
        "with a ridge (L2) penalty of inverse strength C = 0.25;",
        "For LR and SVM, labels were",
        "For LR, each fit used a stratified sample of at most 50 rows.",
        "their weights, from 1 to 3,",
        "by reweighting",
    ):
        assert words in text
    assert text.count("arcsinh") == 1 and "missing" not in text


def test_each_rival_pruner_is_cited(plants, pruned):
    text = methods_of(pruned(plants(), methods=("kappa", "margin-distance", "knora-e")))
    assert "KNORA-Eliminate (Ko et al. 2008)" in text and "Dietterich 1997" in text
    assert {method.citation for method in METHODS.values()} - {""} <= set(WORKS)


def test_results_stand_under_the_headings_that_a_reviewer_looks_for(plants, stacked):
    run = replace(
        stacked(plants(), members=learners_named("nb,plain-logistic")), subgroups=("plot",)
    )
    places = {
        part.title: around[-1]
        for around, part in report_of(run).walk()
        if isinstance(part, Table) and part.most_shown
    }
    assert places["Every score with its interval"] == "Scores, AUC and their intervals"
    assert places["Confusion matrix"] == "Classes and the confusion matrix"
    assert places["Against plain logistic regression"] == "Tests against other models"
    assert places["Scores by 'plot'"] == "Results by subgroup"
    assert {"The cohort", "Calibration", "Net benefit", "Odds ratios"} <= set(places.values())
    assert "Detection" not in places and "Further results" not in places.values()


def test_several_runs_give_each_verdict_once_and_name_a_test_file(plants, stacked):
    external = plants(seed=1)
    columns = [
        replace(c, values=c.values * np.nan) if c.name == "-depth" else c for c in external.columns
    ]
    external = replace(external, name="elsewhere", columns=tuple(columns))
    runs = stacked(plants()), stacked(plants(), test="file", test_table=external)
    report = report_of(*runs)
    texts = [part.text for _, part in report.walk() if isinstance(part, Paragraph)]
    assert all(sum(run.result.verdict in text for text in texts) == 1 for run in runs)
    assert report.parts[-1].title.endswith(", tested on elsewhere")
    assert "no usable value in '-depth'" in methods_of(runs[1])
