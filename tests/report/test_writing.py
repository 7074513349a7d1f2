import base64
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import openpyxl
import pytest

from workbench.engine.runtime.errors import Stopped, UserError
from workbench.engine.runtime.progress import Progress
from workbench.report.document import Paragraph, Report, Table, number
from workbench.report.runs import report_on
from workbench.report.writing import FORMATS, write_report

AWKWARD = ("<b>x</b>", "=1+1", "50%_a", "a&b $title", "樫")
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")


@pytest.fixture(scope="module")
def runs(plants, stacked, pruned):
    source = replace(plants(AWKWARD), name="<script>=2+2")
    return stacked(source), pruned(source), stacked(plants())


@pytest.fixture(scope="module")
def report(runs):
    return report_on(runs, Progress())


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def poppler(*words):
    return subprocess.run(words, capture_output=True, check=True, encoding="utf-8").stdout


def test_a_page_stands_alone_and_keeps_text_as_text(qapp, report, tmp_path):
    write_report(report, tmp_path / "a.html", Progress())
    page = Page((tmp_path / "a.html").read_text(encoding="utf-8"))
    assert not page.tags & {"script", "b", "link"}
    assert set(AWKWARD) <= set(page.texts)
    assert all(link.startswith("data:image/svg+xml;base64,") for link in page.links)
    figures = [ElementTree.fromstring(base64.b64decode(link.split(",")[1])) for link in page.links]
    assert not [figure for figure in figures if figure.findall(".//{*}image")]
    drawn = {text.text for figure in figures for text in figure.findall(".//{*}text")}
    assert {"Probability of '<b>x</b>'", "Search error (not a test)"} <= set(map(str.strip, drawn))


@needs_poppler
def test_a_pdf_has_its_words_as_text_and_no_bitmap(qapp, report, tmp_path):
    write_report(report, tmp_path / "a.pdf", Progress())
    text = poppler("pdftotext", "-layout", tmp_path / "a.pdf", "-")
    assert all(words in text for words in (*AWKWARD[:4], "Members kept", "--preset=recommended"))
    assert len(poppler("pdfimages", "-list", tmp_path / "a.pdf").splitlines()) == 2  # its header


@needs_poppler
def test_long_tables_and_paragraphs_go_on_over_pages(qapp, tmp_path):
    rows = [(f"row{n} " + "long " * 40, number(n)) for n in range(60)]
    words = [f"w{n}" for n in range(3000)]
    parts = [Table("Long", ("Heading", "Count"), rows), Paragraph(" ".join(words))]
    write_report(Report("Title", "", parts), tmp_path / "a.pdf", Progress())
    text = poppler("pdftotext", "-layout", tmp_path / "a.pdf", "-")
    assert {*words, *(f"row{n}" for n in range(60))} <= set(text.split())
    with_rows = [page for page in text.split("\f") if "row" in page]
    assert len(with_rows) > 1
    assert all("Heading" in page for page in with_rows)


def test_a_workbook_has_numbers_in_full_and_no_formula(runs, report, tmp_path):
    write_report(report, tmp_path / "a.xlsx", Progress())
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert set(AWKWARD) <= {cell.value for cell in cells}
    assert {cell.data_type for cell in cells} == {"s", "n"}
    header, *rows = next(sheet for sheet in book if "Scores" in sheet.title).iter_rows()
    assert [cell.value for cell in header[1:4]] == [
        "Accuracy",
        "95% interval: from",
        "95% interval: to",
    ]
    [accuracy] = [row[1] for row in rows if row[0].value == "The stack"]
    assert accuracy.value == pytest.approx(runs[0].result.accuracy, abs=1e-14)
    assert accuracy.number_format == "0.0%"


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_stop_or_a_bad_path_harms_no_file(qapp, tmp_path, suffix):
    report, path = Report("A", "", [Table("T", ("a",), [("b",)])]), tmp_path / f"a{suffix}"
    path.write_text("earlier")
    progress = Progress()
    progress.stop()
    with pytest.raises(Stopped):
        write_report(report, path, progress)
    with pytest.raises(UserError, match="cannot be written"):
        write_report(report, tmp_path / "absent" / path.name, Progress())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
