import re

import pytest

from workbench.gui.help import manual
from workbench.paths import DOCS

PAGES = sorted(file.name for file in DOCS.glob("*.md"))


def targets(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", manual.markdown(page), flags=re.DOTALL)
    return re.findall(r"\]\(([^)]*)\)", prose)


def test_the_contents_list_every_page_once():
    listed = [page for part in manual.contents().values() for page in part]
    assert sorted([manual.FRONT_PAGE, *listed]) == PAGES, "List each page in docs/index.md."


def test_every_link_leads_to_a_page_a_section_or_a_picture():
    places = {*PAGES, *(f"images/{file.name}" for file in (DOCS / "images").iterdir())}
    places |= {section.address for page in PAGES for section in manual.sections(page)}
    broken = [
        (page, target)
        for page in PAGES
        for target in targets(page)
        if not target.startswith("https://")
        if (page + target if target.startswith("#") else target) not in places
    ]
    assert not broken


def test_every_picture_is_used():
    used = {target for page in PAGES for target in targets(page)}
    assert {f"images/{file.name}" for file in (DOCS / "images").iterdir()} <= used


def test_anchors_are_githubs_and_code_has_no_headings(monkeypatch):
    text = "# A `b`, (C)\n\n```\n# comment\n```\n## Rare [ones](x.md)\nwords\n## Rare ones\n"
    monkeypatch.setattr(manual, "markdown", lambda _: text)
    found = manual.sections.__wrapped__("made-up.md")
    assert [section.anchor for section in found] == ["a-b-c", "rare-ones", "rare-ones-1"]
    assert found[1].text == "words"


@pytest.mark.parametrize(
    ("query", "first"),
    [("HEALTH check", "data.md#the-health-check"), ("knee", "glossary.md#pruning")],
)
def test_search_puts_headings_and_definitions_first(query, first):
    assert manual.search(query)[0].address == first


def test_search_needs_every_word():
    assert manual.search("knee zebra") == manual.search("  ") == manual.search("(.*") == []
