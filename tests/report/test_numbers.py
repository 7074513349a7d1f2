"""What the views, the reports and the JSON give for a continuous target."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

from tests.crops import OF_CLASSES, harvests
from tests.small_tables import column
from workbench.cli.json_results import stack_json
from workbench.engine.catalogue import REGRESSORS, learners_named
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import PredictNumber, SetRole
from workbench.engine.data.table import Role
from workbench.engine.data.task import Task
from workbench.engine.evaluation.pairs import why_unpaired
from workbench.engine.evaluation.residuals import Points
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import metas_named
from workbench.figures.drawing import DPI, PNG_DPI, Drawing
from workbench.figures.residuals import DiagonalPlot
from workbench.gui.widgets.dots import axis_of
from workbench.report.citations import WORKS
from workbench.report.document import Figure, Paragraph, Section, Table
from workbench.report.held_out import held_out_table
from workbench.report.runs import report_on
from workbench.report.views import stacking
from workbench.report.views.classes import groups
from workbench.report.views.diversity import measures
from workbench.report.views.runs import figures_by_target, runs_table
from workbench.report.views.subgroups import subgroup_tables
from workbench.report.writing import write_report

LOG = Recipe((PredictNumber("crop", log_scale=True),))


@pytest.fixture(scope="module")
def numbers(stacked):
    members = learners_named("ridge,cart", REGRESSORS)
    usual = {"members": members, "metas": metas_named("blend", Task.REGRESSION)}
    return lambda source, recipe=Recipe(), **more: stacked(source, recipe, **usual | more)  # noqa: B008


@pytest.fixture(scope="module")
def run(numbers):
    return replace(numbers(harvests(), LOG, prune="auto"), subgroups=("<b>soil",))


def words_of(report):
    """Everything but the references and the code, which holds the names of stored things."""
    for _, part in report.walk():
        if isinstance(part, Table):
            yield from (part.title, part.caption, *part.header, *part.meanings)
            yield from (str(cell) for row in part.rows for cell in row)
        elif isinstance(part, Section | Figure):
            yield part.title if isinstance(part, Section) else part.caption
        elif isinstance(part, Paragraph) and part.look not in ("reference", "code"):
            yield part.text


def test_the_scores_are_those_of_the_exported_predictions(run):
    found, exported = stack_json(run.result, ()), held_out_table(run.result)
    seen, guess, low, high, crop = (
        exported.column(name).values for name in ("observed", "predicted", "lower", "upper", "crop")
    )
    assert (seen == crop).all() and (found["task"], found["log_scale"]) == ("regression", True)
    oracles = {"rmse": root_mean_squared_error, "mae": mean_absolute_error, "r2": r2_score}
    for key, oracle in oracles.items():
        assert found["stack"][key] == pytest.approx(oracle(seen, guess))
    assert found["coverage"]["value"] == pytest.approx(np.mean((low <= seen) & (seen <= high)))
    assert found["coverage"]["width"] == pytest.approx(np.mean(high - low))
    assert not {"classes", "confusion", "detection", "calibration"} & found.keys()
    own, ambiguity, average = (row[1].value for row in measures(run.result).rows[1:4])
    assert own - ambiguity == pytest.approx(average) == pytest.approx(found["vote"]["rmse"] ** 2)


@pytest.mark.parametrize("kind", ["stack", "alone", "prune"])
def test_a_report_tells_its_methods_and_never_speaks_of_classes(qapp, run, numbers, pruned, kind):
    if kind == "alone":
        run = numbers(harvests(), LOG, members=(REGRESSORS["ridge"],), metas=(), test="split")
    elif kind == "prune":
        run = pruned(harvests(), LOG)
    report = report_on([run], Progress())
    words = list(words_of(report))
    assert [text for text in words if OF_CLASSES.search(text)] == []
    for phrase in ("natural logarithm", "target's deciles", "conformal", "intervals held", "1:1"):
        assert phrase in " ".join(words)
    assert "plant 1" not in " ".join(words)
    cited = [p.text for _, p in report.walk() if isinstance(p, Paragraph) and p.look == "reference"]
    assert set(cited) <= set(WORKS.values())


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["html", "docx", "pdf", "xlsx"])
def test_every_format_is_written(qapp, run, tmp_path, suffix):
    write_report(report_on([run], Progress()), path := tmp_path / f"crop.{suffix}", Progress())
    assert path.stat().st_size > 5000


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_leaderboard_has_one_format_and_a_useful_axis_at_any_size(numbers, unit):
    table = stacking.scores(numbers(harvests(unit=unit), folds=10).result)
    assert table.header[1::2] == ["RMSE", "MAE", "R²"]
    for at in (1, 3, 5):
        assert len({(row[at].form, row[at + 1].low.form) for row in table.rows}) == 1
        for cell in (row[at] for row in table.rows if abs(row[at].value) > 0.1 or at < 5):
            assert float(str(cell).replace(",", "")) == pytest.approx(cell.value, 0.006, 0)
    axis, best = axis_of(table.rows), table.rows[0][1].value
    assert axis.ticks[0] <= best <= axis.ticks[-1] < 10 * best
    assert len(set(axis.labels)) == len(axis.labels)


def test_groups_and_subgroups_have_their_own_errors(numbers):
    source = harvests()
    sites = column("site", [f"site {row % 4}" for row in range(80)])
    source = replace(source, columns=(sites, *source.columns))
    result = numbers(source, Recipe((SetRole(("site",), Role.GROUP),))).result
    own = result.main.predictions
    errors = [np.sqrt(np.mean(own.residuals[result.plan.rows % 4 == n] ** 2)) for n in range(4)]
    assert [row[1].value for row in groups(result).rows] == pytest.approx(sorted(errors)[::-1])
    [table] = subgroup_tables(result, ["site"], Progress())
    assert [row[2].value for row in table.rows] == pytest.approx(errors)


def test_only_runs_on_the_same_values_are_paired(run, numbers, stacked, plants):
    assert why_unpaired(run, numbers(harvests())) == ""  # The scale is only a way of modelling.
    assert "same target values" in why_unpaired(run, numbers(harvests(unit=1000)))
    for other in (numbers(harvests(), Recipe((PredictNumber("rain"),))), stacked(plants())):
        assert "cannot be compared" in why_unpaired(run, other)
        assert runs_table([run, other]).rows[0][1] == "'crop' as a number"
        rows = figures_by_target([run, other], [{"RMSE": "1"}, {"RMSE": "2"}])
        assert rows[1:] == [("RMSE", "1", "–"), ("RMSE", "–", "2")]


def test_a_saved_plot_has_the_whole_line(qtbot):
    ends = column("x", [2.3, 3.3])
    qtbot.addWidget(plot := DiagonalPlot())
    plot.resize(400, 400)
    plot.show_points(Points(ends, ends, np.arange(2)))
    plot.show()
    image, scale = Drawing(plot).image(), PNG_DPI / DPI
    near = (plot.position_of(1) * 0.9 + plot.position_of(0) * 0.1) * scale
    around = [
        image.pixelColor(near.x() + x, near.y() + y) for x in range(-20, 20) for y in range(-20, 20)
    ]
    assert min(colour.lightness() for colour in around) < 200
