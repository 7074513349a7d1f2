import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QFileDialog, QLabel

from tests.gui.driving import drop, name_file, open_tab, pick
from tests.gui.forest import CELLS, QUICK, SHORT, SOILS, TALL
from tests.small_tables import cells
from workbench.engine.data.reading import Reading, ReadOptions, read_source, read_table
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.new_columns import TakePart
from workbench.engine.data.roles import guess_roles
from workbench.engine.predicting.keeping import keep_stack
from workbench.engine.projects.files import MODEL
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.run import run_stack
from workbench.gui.importing.dialog import ImportDialog
from workbench.gui.predict.matching import MatchDialog
from workbench.gui.predict.output import output_of

NEW = f"plot,species,soil,50%_a\n=2+2,{TALL},a&b,25\nb,{TALL},peat,3\nc,{SHORT},=1+1,-4\n"


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    table, path = read_source(CELLS, Reading()), tmp_path_factory.mktemp("model") / "a&b.ewmodel"
    result = run_stack(guess_roles(table), QUICK, Progress())
    MODEL.save(keep_stack(result, table, Recipe(), Progress()), path)
    return path


@pytest.fixture
def panel(window, model_file, click, shown, settle):
    """With a saved model, opened from the welcome page."""
    click(window.welcome.open_button)
    name_file(shown(QFileDialog), model_file)
    settle()
    return window.panels.predict


@pytest.fixture
def give(window, tmp_path, settle):
    def drop_text(text, name="new.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        drop(window, tmp_path / name)
        settle()

    return drop_text


def grid(panel):
    model = panel.file.grid.model
    rows = range(model.rowCount())
    return {c.name: [model.index(r, at).data() for r in rows] for at, c in enumerate(model.columns)}


def test_a_saved_model_predicts_scores_and_saves_with_no_table_open(
    window, panel, give, click, shown, settle, tmp_path
):
    assert panel.isVisible()
    assert not window.panels.isTabEnabled(0)
    assert panel.view.title.text() == "Stack of 3 learners"
    assert panel.view.columns.text() == "'50%_a' and 'soil'"
    assert panel.view.scores.texts()[0] == ["Accuracy", "100.0%"]
    give(NEW)
    assert window.panels.workspace.source is None
    assert list(grid(panel))[:3] == ["plot", "species", "predicted"]
    assert grid(panel)["predicted"] == [TALL, SHORT, SHORT]
    assert "'peat' (1 row)" in panel.file.notes.text()
    assert panel.file.scores.table.texts()[0] == ["Accuracy", "66.7%"]
    tiles = {place: tile.text for place, tile in panel.file.scores.matrix.tiles.items()}
    assert tiles == {(0, 0): "1", (0, 1): "0", (1, 0): "1", (1, 1): "1"}
    assert {w.textFormat() for w in panel.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    assert window.size().toTuple() == (1366, 700)

    for name in ("out.csv", "out.arff", "out.xlsx"):
        click(panel.file.save_button)
        name_file(shown(QFileDialog), tmp_path / name)
        settle()
        saved = read_table(tmp_path / name)
        assert [column.name for column in saved.columns][3:5] == ["50%_a", "predicted"]
        assert cells(saved, "predicted") == [TALL, SHORT, SHORT]
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=2+2", "s")


@pytest.mark.slow
def test_missing_columns_are_named_and_matched_by_hand(panel, give, click, shown, settle):
    give(NEW.replace("50%_a", "<b>height</b>").replace("species", "kind"))
    assert "needs '50%_a'" in panel.file.problem.text()
    assert not panel.file.save_button.isEnabled()
    click(panel.file.fix_button)
    dialog = shown(MatchDialog)
    for choice in dialog.choices.values():
        pick(choice, "<b>height")
    click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))
    assert "chosen twice" in dialog.notice.text()
    pick(dialog.choices["species"], "kind")
    click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))
    settle()
    assert grid(panel)["predicted"] == [TALL, SHORT, SHORT]
    assert panel.file.scores.isVisible()

    give("50%_a,<b>height</b>,soil\n3,25,a&b\n4,26,a&b\n")  # Its own name beats an old match.
    assert grid(panel)["predicted"] == [SHORT, SHORT]
    assert not panel.file.scores.isVisible()


@pytest.mark.slow
def test_a_refused_file_leads_to_the_import_options(panel, give, click, shown, settle, qtbot):
    give("soil,50%_a,note\n" + "a&b,25,x\n" * 6 + "a&b,3\n" + "a&b,25,x\n" * 6)
    dialog = shown(ImportDialog)
    click(next(fix for fix in dialog.refusal.offered if "Pad" in fix.text()))
    qtbot.waitUntil(dialog.open_button.isEnabled)
    click(dialog.open_button)
    settle()
    assert grid(panel)["predicted"] == [*[TALL] * 6, SHORT, *[TALL] * 6]


@pytest.mark.slow
def test_the_grid_shows_every_row_as_it_was_typed(panel, give):
    give("well,soil,50%_a\n1E2,a&b,25.50\n,,\n2E2,NA,<0.05\n")
    rows = grid(panel)
    assert rows["predicted"] == [TALL, "(empty row)", SHORT]
    assert (rows["well"], rows["50%_a"]) == (["1E2", "?", "2E2"], ["25.50", "?", "<0.05"])


@pytest.mark.slow
def test_a_doubt_that_training_leaves_open_leads_to_the_import_options(
    qtbot, window, give, click, shown, settle
):
    visits = "".join(
        f"2023-{row % 12 + 1:02}-{row % 5 + 1:02},{row},{'ab'[row % 7 < 3]}\n" for row in range(40)
    )
    give(f"day,n,kind\n{visits}", "visits.csv")
    importer = window.panels.stack.choices.test_file
    QApplication.clipboard().setText("day,n,kind\n03/04/2023,7,a\n")
    importer.paste()
    settle()
    dialog = shown(ImportDialog)
    assert "the training file does not show which" in dialog.refusal.text()
    click(next(fix for fix in dialog.refusal.offered if "month" in fix.text()))
    qtbot.waitUntil(dialog.open_button.isEnabled)
    click(dialog.open_button)
    test = window.panels.stack.choices.form.settings.test_table
    assert (cells(test, "day"), test.read_options["date_order"]) == (["03/04/2023"], "month")


@pytest.mark.slow
def test_pasted_rows_are_predicted(qtbot, window, panel, settle):
    QApplication.clipboard().setText("soil\t50%_a\na&b\t25\n")
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    qtbot.keyClick(window, "v", Qt.KeyboardModifier.ControlModifier)
    settle()
    assert grid(panel)["predicted"] == [TALL]


@pytest.mark.slow
def test_a_typed_case_is_predicted_as_it_is_typed(qtbot, panel, settle):
    open_tab(panel.tabs, panel.case)
    height, soil = panel.case.editors.values()
    assert height.placeholderText() == "0.5 to 29.5 in training"
    assert [soil.itemText(at) for at in (1, 2)] == list(SOILS)
    qtbot.waitUntil(soil.isVisible)
    pick(soil, "a&b")
    for typed, headline, notice in (
        ("2,5", f"Predicted: {SHORT}", ""),
        ("310", f"Predicted: {TALL}", "Values are far outside the training range"),
        ("1,234", f"Predicted: {SHORT}", "In '50%_a', '1,234' was read as 1.234."),
        ("tall", "No prediction yet", "'50%_a' is numeric"),
    ):
        height.selectAll()
        qtbot.keyClicks(height, typed)
        settle()
        assert panel.case.headline.text() == headline
        assert panel.case.notice.text()[: len(notice) or None] == notice


def test_a_damaged_model_is_refused_and_the_open_one_stays(window, panel, give, shown, model_file):
    give("PK, but no more", "broken.ewmodel")
    assert "damaged" in shown().text()
    assert panel.source.currentText() == model_file.name


@pytest.mark.slow
def test_runs_and_members_predict_and_a_deleted_run_is_gone(
    window, run, click, settle, shown, tmp_path
):
    panel = window.panels.predict
    stack, _ = run("stack"), run("prune")
    open_tab(window.panels, stack)
    click(window.run_actions.predict_button)
    click(panel.file.choose_button)
    name_file(shown(QFileDialog), tmp_path / "forest.csv")
    settle()
    assert panel.view.title.text() == "Stack of 3 learners"
    assert "trained on 60 rows" in panel.file.notes.text()
    pick(panel.view.part, "Decision tree")
    settle()
    assert panel.view.title.text().startswith("Decision tree")
    assert grid(panel)["predicted"] == grid(panel)["species"]
    pick(panel.source, "Run 1: pruning")
    settle()
    assert panel.view.title.text().startswith("Pruned model")
    for other in (stack, window.panels.prune):
        other.history.set_runs([], None)
    settle()
    assert panel.hint.isVisible()
    assert "predicted" not in grid(panel)


def test_a_name_stands_before_its_prediction_though_a_part_of_it_is_used():
    rows = "".join(f"P{n}-{'ab'[n % 3 % 2]},{n * 7 % 11}.5,{'xy'[n % 2]}\n" for n in range(30))
    table = read_source(text := f"sample,mass,fate\n{rows}", Reading())
    recipe = Recipe((TakePart("sample", separator="-", position=2),))
    result = run_stack(guess_roles(recipe.edit(table)), QUICK, Progress())
    model = keep_stack(result, table, recipe, Progress())
    assert "sample" in [column.name for column in model.schema.needed]
    shown = output_of(model, table, (text, ReadOptions()), {}, Progress()).shown
    assert [column.name for column in shown.columns[:3]] == ["sample", "fate", "predicted"]
