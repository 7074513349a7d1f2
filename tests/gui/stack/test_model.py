from itertools import pairwise
from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.gui.driving import pick
from workbench.engine.catalogue import learners_named
from workbench.engine.learners.naive_bayes import NaiveBayes
from workbench.engine.learners.outline import Branch, Node, Outline
from workbench.figures.drawing import Drawing
from workbench.figures.tree import MOST_BOXES, TreePlot


def box_saying(plot, start):
    return next(box for box in plot.boxes if box.lines[0].text.startswith(start))


@pytest.mark.slow
def test_a_slow_member_says_what_is_known_while_it_is_fitted(
    quick, run, open_page, settle, qtbot, monkeypatch
):
    panel, may_end = quick(), Event()
    result = run(panel)
    page, fit = open_page(panel, "Model"), NaiveBayes.fit
    monkeypatch.setattr(NaiveBayes, "fit", lambda *given: may_end.wait(60) and fit(*given))
    panel.choose(("member", "nb"))
    qtbot.waitUntil(lambda: f"{result.members.scores[0].accuracy:.1%}" in page.message.text())
    assert page.message.isVisible() and NaiveBayes.summary in page.message.text()
    may_end.set()
    settle()
    assert page.view.isVisible()


def test_a_click_on_a_member_opens_its_tree(quick, run, open_page, click, settle, qtbot):
    panel = quick()
    run(panel)
    view = open_page(panel, "Model").view
    [diagram] = view.plots
    assert "all 150 rows" in view.lead.text()
    click(diagram.viewport(), diagram.position_of(box_saying(diagram, "Decision tree")))
    qtbot.waitUntil(lambda: panel.entrant.key == "c45")
    settle()
    [tree] = view.plots
    qtbot.waitUntil(lambda: not view.tools["Unfold all"].visibleRegion().isEmpty())
    click(view.tools["Unfold all"])
    leaves = [box for box in tree.boxes if box.key is None]
    assert len(leaves) == 5 and leaves[0].lines[1].text.endswith("setosa (100% of 50)")
    before = tree.magnification
    click(view.tools["Zoom in"])
    assert tree.magnification > before
    click(view.tools["Fit"])
    click(tree.viewport(), tree.position_of(tree.boxes[0]))
    assert [box.badge for box in tree.boxes] == ["+"]
    pick(view.choice, "As text")
    assert view.text.toPlainText().count("→") == 5 and not view.tools["Fit"].isVisible()


@pytest.mark.slow
def test_every_entrant_shows_and_a_forest_offers_its_trees(quick, run, open_page, settle):
    panel = quick()
    members = learners_named("smo,knn,ripper,boosting,rf")
    panel.choices.set_settings(panel.choices.settings().changed(members=members))
    result = run(panel)
    view = open_page(panel, "Model").view
    for entrant in result.entrants:
        panel.choose(entrant.identity)
        settle()
        assert view.isVisible() and (view.lead.isVisible() or view.facts.isVisible())
    panel.choose(("member", "rf"))
    settle()
    pick(view.choice, "As text")
    first = view.text.toPlainText()
    QTest.keyClick(view.number, Qt.Key.Key_Up)
    assert view.number.text().startswith("Tree 2 of")
    assert "→" in view.text.toPlainText() != first


def test_a_stopped_fit_says_so_and_can_be_tried_again(quick, run, open_page, qtbot):
    panel = quick()
    run(panel)
    page = open_page(panel, "Model")
    panel.choose(("member", "c45"))
    page.work.stop()
    qtbot.waitUntil(lambda: page.message.isVisible() and "not finished" in page.message.text())
    open_page(panel, "Overview")
    assert open_page(panel, "Model").view.lead.text().startswith("Decision tree")


@pytest.fixture
def huge(qtbot):
    """A full tree of a million leaves, and the nodes that it has been asked for."""
    asked = []

    def node(place):
        asked.append(place)
        below = (Branch(f"x ≤ {place}", 2 * place), Branch(f"x > {place}", 2 * place + 1))
        rows = 2.0 ** (21 - place.bit_length())
        return Node(rows, 0, "<b>", np.array([0.75, 0.25]), below if rows > 1 else ())

    qtbot.addWidget(plot := TreePlot())
    plot.show_tree(Outline(node, 1, 2**20, ("<b>", "c")))
    plot.resize(700, 300)
    with qtbot.waitExposed(plot):
        plot.show()
    return plot, asked


def test_a_huge_tree_opens_folded_and_unfolds_only_so_far(huge):
    plot, asked = huge
    assert 3 < len(plot.boxes) <= len(asked) < 200
    assert all(plot.viewRect().contains(box.area) for box in plot.boxes)
    assert [share for _, share in plot.boxes[0].bar] == [0.75, 0.25]
    plot.unfold()
    assert MOST_BOXES <= len(plot.boxes) <= MOST_BOXES + 2
    areas = sorted((box.area for box in plot.boxes), key=lambda area: (area.left(), area.top()))
    assert not any(one.intersects(other) for one, other in pairwise(areas))


def test_a_drag_is_no_click_and_a_saved_tree_has_its_words(huge):
    plot, _ = huge
    count, start = len(plot.boxes), plot.position_of(plot.boxes[0])
    QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=start - QPoint(20, 0))
    QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=start)
    assert len(plot.boxes) == count
    plot.zoom(5)  # What is out of sight is saved too.
    svg = Drawing(plot.for_saving()).svg().decode()
    assert all(words in svg for words in ("All rows", "x ≤ 1", "&lt;b&gt;"))
    assert svg.count(">x ") == count - 1
