import re
import shlex
from dataclasses import replace

import pytest

from tests.studies import number_study, pruning_study, stacking_study, write_numbers, write_set
from workbench import cli
from workbench.cli import study as study_command
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.reading import read_table
from workbench.engine.runtime.progress import Progress
from workbench.engine.study.result import FAILED, WAITING
from workbench.engine.study.sizing import settings_for
from workbench.report.document import Figure, Paragraph, Table
from workbench.report.runs import report_on
from workbench.report.studies import study_report
from workbench.report.study_rerun import study_command as command_for
from workbench.report.study_rerun import study_reproduction
from workbench.report.views.registry import printed_blocks
from workbench.report.writing import write_report


def parts(report, kind):
    return [part for _, part in report.walk() if isinstance(part, kind)]


def words(report):
    return "\n".join(part.text for part in parts(report, Paragraph))


@pytest.mark.parametrize(
    "options",
    [
        "stack",
        "stack --folds=10 --set=svm.cost=1.0 --seed=3 --least-gain=2 --target=soil",
        "stack --learners=nb,c45 --meta=mlr --target-of b.csv soil --group-of a.csv soil",
        "stack --preset=paper --protocol=paper --set=rf.trees=7",
        "stack --target=height --task=regression --log-scale --metric=mae",
        "prune --target=height --task-of a.csv regression --log-scale-of b.csv --pool=rf",
        "prune --preset=paper --methods=kappa --ablation=true --noise-levels=0,0.5",
    ],
)
def test_the_command_asks_for_the_same_study(options, tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(study_command, "run", lambda given: asked.append(given))
    monkeypatch.chdir(tmp_path)
    files = [str(write_set(tmp_path / name, 0)) for name in ("a.csv", "b.csv", "-it's 樫.csv")]
    kind, *rest = options.split()
    assert cli.run(["study", kind, *files, *rest, "--output=out"]) == 0
    first = study_command.study_from(asked[0])
    past = stacking_study(1) if kind == "stack" else pruning_study(1)
    past = replace(past, result=replace(past.result, study=first))
    [line] = (p.text for p in study_reproduction(past) if getattr(p, "look", "") == "code")
    assert str(tmp_path) not in line
    assert cli.run(shlex.split(line.replace("\\\n", ""))[1:]) == 0
    again = study_command.study_from(asked[1])

    def meaning(study):
        files = [replace(file, path=(tmp_path / file.path).resolve()) for file in study.files]
        return files, study.settings, study.options, study.sized, study.sized and set(study.pinned)

    assert meaning(again) == meaning(first)


def test_the_command_keeps_the_windows_own_learners_of_numbers(tmp_path, monkeypatch):
    asked, path = [], write_numbers(tmp_path / "set 0.csv", 0)
    monkeypatch.setattr(study_command, "run", lambda given: asked.append(given))
    monkeypatch.chdir(tmp_path)
    study = number_study("stack", 1).result.study
    assert not study.sized and cli.run([*command_for(study)[1:], "--output=out"]) == 0
    again = study_command.study_from(asked[0])
    assert set(again.pinned) >= {"members", "folds"}
    assert settings_for(again, assign_roles(read_table(path))) == study.settings


@pytest.mark.parametrize("kind", ["stack", "prune"])
def test_a_report_on_continuous_targets_has_no_word_of_classes(kind):
    report = study_report(number_study(kind, 12), Progress())
    tables = parts(report, Table)
    said = [words(report), *(figure.caption for figure in parts(report, Figure))]
    said += [str(text) for t in tables for text in (t.title, t.caption, *t.header, *t.meanings)]
    said += [str(cell) for table in tables for row in table.rows for cell in row]
    own = re.sub(r"(?im)^.*\(\d{4}\w?\)\..*$", "", "\n".join(said))  # without the references
    assert not re.findall(r"(?i).{0,30}(?:\bclass|accura|probabilit|\bvot|\bMCP).{0,30}", own)
    assert len(parts(report, Figure)) == (1 if kind == "stack" else 2)


def test_rmses_stay_in_their_units_and_only_ratios_are_averaged():
    def table(kind, name):
        blocks = printed_blocks(number_study(kind, 4).result, Progress())
        [found] = (one for one in blocks if isinstance(one, Table) and one.name == name)
        return [list(map(str, row)) for row in (found.header, *found.rows)]

    header, first, *_, last, ratios = table("prune", "errors")
    assert header[1:3] == ["Pruned model", "Full bagging"]
    assert [first[1:3], last[1:3]] == [["0.400", "0.500"], ["400", "500"]]
    assert ratios[:4] == ["Relative to bagging", "80.0%", "100.0%", "120.0%"]
    assert table("prune", "noise")[1][:2] == ["Pruned model", "40.0%"]
    header, *_, means = table("stack", "gain")
    by_column = dict(zip(header, means, strict=True))
    assert [by_column[key] for key in ("Its score", "Stack's score", "Stack's R²")] == [
        *("–", "–", "0.750")
    ]


def test_a_stopped_study_says_what_it_lacks_and_claims_no_regression():
    past = stacking_study(5)
    *done, failed, waiting = past.result.rows
    failed = replace(failed, state=FAILED, figures=None, message="It is empty.")
    rows = (*done, failed, replace(waiting, state=WAITING, figures=None))
    report = study_report(replace(past, result=replace(past.result, rows=rows)), Progress())
    tables = {table.title: table for table in parts(report, Table)}
    assert tables["Sets with no result"].rows[0] == ("set 3", "It is empty.")
    assert str(tables["Diversity and gain"].rows[-1][0]) == "Mean of 3"
    text = words(report)
    assert "was stopped" in text and "Too few sets" in text and "used 3 data sets" in text
    assert "M5" not in text and "Equations" not in tables


def test_the_papers_protocol_is_called_optimistic_in_every_table_of_gains():
    result = stacking_study(12).result
    study = replace(result.study, settings=result.study.settings.changed(protocol="paper"))
    blocks = printed_blocks(replace(result, study=study), Progress())
    tables = {table.name: table for table in blocks if isinstance(table, Table)}
    assert tables["gain"].header[-1] == "Gain G (optimistic)"
    assert all("optimistic" in tables[name].title for name in ("correlations", "regressions"))


def test_pages_cut_a_wide_table_and_keep_its_marks(qapp, tmp_path):
    report = study_report(pruning_study(4), Progress())
    whole = parts(report, Table)[0]
    first, second = whole.page_parts()
    assert [*first.header, *second.header[1:]] == list(whole.header) and len(first.header) == 7
    assert (*first.rows[2], *second.rows[2][1:]) == whole.rows[2]
    assert len(parts(report, Figure)) == 2 and "Demšar, J. (2006)" in words(report)
    for suffix in (".html", ".pdf", ".xlsx"):
        write_report(report, tmp_path / f"study{suffix}", Progress())
    assert '<td class="number best">10.0%</td>' in (tmp_path / "study.html").read_text("utf-8")


def test_runs_and_studies_share_a_report(plants, stacked):
    run = stacked(plants())
    report = report_on([run], Progress(), [stacking_study(3), pruning_study(3)])
    assert report.title == "2 studies and 1 run"
    assert [section.title.partition(" on ")[0] for section in report.parts] == [
        *("Verdicts", "Study 1: stacking", "Study 1: pruning", "Run 1: stacking")
    ]
