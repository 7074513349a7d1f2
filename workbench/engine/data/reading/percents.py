"""Which cells of a sheet are shown as percentages. Our workbook library does not say."""

import io
import re
import zipfile
from xml.etree.ElementTree import Element, ParseError, fromstring

_BUILT_IN = {"9", "10"}  # 0% and 0.00%
_QUOTED = re.compile(r'"[^"]*"|\\.')  # a quoted sign is only shown, and does not scale the number
_REFERENCE = re.compile(rb'\br="([A-Z]+)(\d+)"')


def percent_cells(data: bytes, sheet: str) -> set[tuple[int, int]]:
    """Return their rows and columns, counted from 0. Only .xlsx lets us see formats."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if not (styles := _percent_styles(fromstring(archive.read("xl/styles.xml")))):
                return set()
            cells = archive.read(_path_of(sheet, archive))
    except (zipfile.BadZipFile, LookupError, ParseError, ValueError):
        return set()
    styled = re.findall(rf'<(?:\w+:)?c\b[^>]* s="(?:{"|".join(styles)})"[^>]*'.encode(), cells)
    places = filter(None, map(_REFERENCE.search, styled))
    return {(int(place[2]) - 1, column_number(place[1]) - 1) for place in places}


def column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _percent_styles(styles: Element) -> list[str]:
    formats = _BUILT_IN | {
        own.attrib["numFmtId"]
        for own in styles.iterfind("{*}numFmts/{*}numFmt")
        if "%" in _QUOTED.sub("", own.attrib["formatCode"])
    }
    numbered = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return [str(number) for number, style in numbered if style.get("numFmtId") in formats]


def _path_of(sheet: str, archive: zipfile.ZipFile) -> str:
    links = {
        entry.get("name"): link
        for entry in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
        for key, link in entry.items()
        if key.endswith("}id")
    }
    parts = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {part.get("Id"): part.attrib["Target"] for part in parts}[links[sheet]]
    return target[1:] if target.startswith("/") else f"xl/{target}"
