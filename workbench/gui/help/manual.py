"""The manual's Markdown pages: their order, their sections, and a search through them."""

import re
from functools import cache
from typing import NamedTuple

from workbench.paths import DOCS

FRONT_PAGE = "index.md"
"""It lists every other page, and so gives the contents."""
_LINK = re.compile(r"!?\[([^\]]*)\]\(([^)]*)\)")
_FENCE_OR_HEADING = re.compile(r"^```.*?^```|^#+ ([^\n]*)", re.MULTILINE | re.DOTALL)


class Section(NamedTuple):
    page: str
    title: str
    anchor: str
    text: str

    @property
    def address(self) -> str:
        return f"{self.page}#{self.anchor}"


@cache
def markdown(page: str) -> str:
    return (DOCS / page).read_text(encoding="utf-8")


def contents() -> dict[str, dict[str, str]]:
    """Lists the parts of the manual, each with its pages' titles by file."""
    parts = {}
    for part in markdown(FRONT_PAGE).split("\n## ")[1:]:
        heading, _, lines = part.partition("\n")
        parts[heading] = {page: title for title, page in _LINK.findall(lines)}
    return parts


def titles() -> dict[str, str]:
    listed = {page: title for part in contents().values() for page, title in part.items()}
    return {FRONT_PAGE: "Contents"} | listed


@cache
def sections(page: str) -> list[Section]:
    """Splits a page into sections, with GitHub's anchors so that links work there too."""
    text = markdown(page)
    headings = [match for match in _FENCE_OR_HEADING.finditer(text) if match[1]]
    ends = [*(heading.start() for heading in headings[1:]), len(text)]
    found: list[Section] = []
    slugs: list[str] = []
    for heading, end in zip(headings, ends, strict=True):
        title = _plain(heading[1])
        slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        anchor = f"{slug}-{slugs.count(slug)}" if slug in slugs else slug
        slugs.append(slug)
        found.append(Section(page, title, anchor, _plain(text[heading.end() : end])))
    return found


def search(query: str) -> list[Section]:
    """Sections with every word: headings first, then the glossary, then by what they say."""
    words = query.casefold().split()
    phrase, merits = " ".join(words), {}
    for page in titles().keys() - {FRONT_PAGE} if words else ():
        for section in sections(page):
            title, text = section.title.casefold(), f"{section.title} {section.text}".casefold()
            if all(word in text for word in words):
                defined = page == "glossary.md" and f"| {phrase}" in text
                merits[section] = (phrase in title, defined, text.count(phrase))
    return sorted(sorted(merits), key=merits.__getitem__, reverse=True)


def _plain(text: str) -> str:
    return " ".join(re.sub("[`*]", "", _LINK.sub(r"\1", text)).split())
