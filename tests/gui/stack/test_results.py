import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from sklearn.metrics import recall_score, roc_auc_score

from tests.gui.driving import centre_of
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.learners.naive_bayes import NaiveBayes
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.run import run_stack
from workbench.gui.runs.rows import RowsDialog


def lines(table):
    return {row[0]: row[1:] for row in table.texts()}


@pytest.mark.slow
def test_the_views_fill_in_before_the_run_ends(qtbot, quick, click, settle, monkeypatch):
    panel, seen, report = quick(), threading.Event(), Progress.report

    def hold_at_the_first_fold(progress, fraction, message, partial=None):
        report(progress, fraction, message, partial)
        if partial:
            seen.wait(60)

    monkeypatch.setattr(Progress, "report", hold_at_the_first_fold)
    click(panel.run_button)
    view = panel.overview
    qtbot.waitUntil(lambda: "folds tested" in view.progress.text())
    stack, first_member, *_ = view.table.texts()
    texts = [tile.text for tile in view.pairs.heat_map.tiles.values()]
    measures = view.measures.table.texts()
    seen.set()
    settle()
    assert stack == ["The stack", ""]
    assert first_member[-1].endswith("%")
    assert len(texts) == 6 and all(texts)
    assert all(all(row) for row in measures)


def test_the_papers_protocol_is_called_optimistic_wherever_it_shows(
    quick, click, select, run, open_page, untick
):
    panel = quick()
    click(panel.choices.advanced_button)
    select(panel.choices.form.editors["protocol"], "As in the paper (optimistic)")
    assert panel.choices.warning.isVisible()
    select(panel.choices.form.editors["test"], "One random split")
    assert "needs cross-validation" in panel.choices.form.refusal.text()
    run(panel)
    assert "optimistic" in panel.headline.text()
    assert "optimistic" in panel.overview.gain.text()
    assert "The stack (optimistic)" in lines(open_page(panel, "Scores").table)
    untick(open_page(panel, "What if").members, 0)
    for title in ("Overview", "Scores"):
        assert "The stack (optimistic, in hindsight)" in lines(open_page(panel, title).table)
    assert "optimistic and in hindsight" in panel.headline.text()


@pytest.mark.slow
def test_a_pair_opens_its_table_from_the_heat_map_or_the_plot(quick, run, click, select, settle):
    panel = quick("Balance scale")
    result, pairs, page = run(panel), panel.overview.pairs, panel.overview.pair
    plot = panel.overview.kappa_error.plot
    select(pairs.measure, "Q statistic")
    assert pairs.heat_map.tiles[2, 1].text == f"{result.members.diversity.pairs['q'][2, 1]:.2f}"
    click(pairs.heat_map.viewport(), centre_of(pairs.heat_map, 2, 1))
    settle()
    a, b = (result.members.scores[member].predictions.hits for member in (2, 1))
    assert lines(page.counts) == {
        "DA right": [str(sum(a & b)), str(sum(a & ~b))],
        "DA wrong": [str(sum(~a & b)), str(sum(~a & ~b))],
    }
    plot.grab()  # It takes its range when it is painted.
    dot = next(dot for dot in plot.dots.points() if dot.data() == (0, 2))
    click(plot.viewport(), plot.mapFromScene(plot.dots.mapToScene(dot.pos())))
    assert (page.first.currentText(), page.second.currentText()) == ("NB", "DA")


@pytest.mark.slow
def test_one_member_works_on_every_page(quick, run, open_page, untick):
    panel = quick()
    panel.choices.members.set_chosen([NaiveBayes()])
    run(panel)
    assert panel.result.alone and panel.headline.text().startswith("The model (naive Bayes)")
    assert list(lines(panel.overview.table)) == [NaiveBayes.title, "Guessing the commonest class"]
    assert not (panel.overview.measures.isVisible() or panel.overview.pair.isVisible())
    for page in (one for one in panel.pages if one is not panel.errors):
        open_page(panel, page.title)
    untick(open_page(panel, "What if").members, 0)
    assert len(panel.history.runs) == 1


def test_a_cell_of_the_confusion_matrix_opens_its_rows(quick, run, open_page, click, shown):
    panel = quick()
    panel.choices.form.editors["repeats"].setValue(2)
    result, page = run(panel), open_page(panel, "Classes")
    stack = result.stack
    recall = recall_score(stack.classes, stack.predicted, average=None)
    assert [row[2] for row in page.scores.table.texts()] == [f"{share:.1%}" for share in recall]
    click(page.matrix.viewport(), centre_of(page.matrix, 1, 2))
    model = shown(RowsDialog).rows.model
    wrong = np.unique(result.plan.rows[(stack.classes == 1) & (stack.predicted == 2)])
    assert len(wrong) > 0
    assert [int(model.index(row, 0).data()) for row in range(model.rowCount())] == list(wrong + 1)


@pytest.mark.slow
def test_a_few_large_groups_are_listed(window, quick, run, open_page, select, settle, tmp_path):
    rows = [f"<b>{i // 20}</b>,{i % 5 + i % 2}.5,{'ab'[i % 2]}" for i in range(400)]
    (tmp_path / "sites.csv").write_text("\n".join(["site,size,kind", *rows]))
    window.open_file(tmp_path / "sites.csv")
    settle()
    window.panels.workspace.add(SetRole(("site",), "group"))
    panel = quick(None)
    run(panel)
    select(open_page(panel, "Scores").choice, "The stack by group")
    groups = panel.scores.table
    assert set(lines(groups)) == {f"<b>{site}</b>" for site in range(20)}
    groups.scrollToBottom()
    assert groups.item(19, 2).text() == "20"


@pytest.mark.slow
def test_a_threshold_moved_by_hand_is_marked_and_keeps_the_original(
    qtbot, quick, run, open_page, select, settle
):
    panel = quick("Breast cancer")
    original, page = run(panel), open_page(panel, "Curves")
    positive, stack = original.two_classes[0], original.stack
    is_ill, shares = stack.classes == positive, stack.probabilities[:, positive]
    assert page.positive.currentText() == "malignant"
    folds = original.plan.entries
    areas = [roc_auc_score(is_ill[fold], shares[fold]) for fold in folds]
    assert (
        f"{np.average(areas, weights=[len(shares[fold]) for fold in folds]):.3f}"
        in page.summary.text()
    )
    for _ in range(8):
        qtbot.keyClick(page.slider, Qt.Key.Key_PageDown)
        settle()
    sensitivity = f"{np.mean(shares[is_ill] >= 0.1):.1%}"
    assert lines(page.table)["Sensitivity"][0] == sensitivity
    assert "hindsight" in panel.headline.text()
    assert [past.result for past in panel.history.runs] == [original, panel.result]
    select(page.positive, "benign")
    settle()
    assert page.threshold.value() == 0.9
    assert lines(page.table)["Specificity"][0] == sensitivity


@pytest.mark.slow
@pytest.mark.parametrize("tuned", [False, True])
def test_what_if_keeps_a_threshold_moved_by_hand_but_not_a_tuned_one(
    quick, run, open_page, untick, settle, tuned
):
    panel = quick("Breast cancer")
    panel.choices.set_settings(panel.choices.settings().changed(tune_threshold=tuned, test="split"))
    first = run(panel).threshold
    for member in (0, 0, 1):
        untick(open_page(panel, "What if").members, member)
        afresh = run_stack(panel.result.table, panel.result.settings, Progress())
        assert panel.result.threshold == afresh.threshold
    assert (panel.result.threshold != first) == tuned
    open_page(panel, "Curves").threshold.setValue(0.123)
    settle()
    untick(open_page(panel, "What if").members, 0)
    result = panel.result
    positive = result.two_classes[0]
    assert (len(result.runs), result.threshold) == (1, 0.123)
    called = result.stack.probabilities[:, positive] >= 0.123
    assert np.array_equal(result.stack.predicted == positive, called)


@pytest.mark.slow
def test_what_if_refits_no_member(quick, run, open_page, untick, select, settle, monkeypatch):
    panel = quick("Balance scale")
    run(panel)
    page = open_page(panel, "What if")
    assert all(all(row) for row in page.members.texts())
    monkeypatch.setattr(NaiveBayes, "fit", None)
    untick(page.members, 1)
    assert lines(page.figures)["Members"] == ["3", "2"]
    for widget, words in (
        (page.add_button, "Decision tree (CART)"),
        (page.level_1, "Logistic regression (ridge)"),
        (page.encoding, "Predicted classes"),
    ):
        select(widget, words)
        settle()
    settings = panel.result.settings
    assert [one.name for one in settings.members] == ["nb", "discriminant", "cart"]
    assert (settings.metas[0].name, settings.meta_input) == ("logistic", "labels")
    assert lines(page.figures)["Accuracy of the stack"][1] == f"{panel.result.accuracy:.1%}"
    assert [past.name for past in panel.history.runs] == [
        "Run 1",
        "Run 1, with CART, without C4.5, …",
    ]
    assert "The stack (in hindsight)" in lines(open_page(panel, "Overview").table)

    select(panel.history.menu_button, "Restore its settings")
    assert run(panel).hindsight
