"""The import options, and the error that asks the user to set one."""

import math
from dataclasses import dataclass

from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import Configurable, Value, parameter

AUTO = "auto"
_FIND = {AUTO: "Find out"}

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (Windows, Latin-1)",
    "mac-roman": "Western (old Mac)",
    "cp1250": "Central European (Windows)",
    "iso8859-2": "Central European (Latin-2)",
    "cp1251": "Cyrillic (Windows)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese (Shift JIS)",
    "euc_jis_2004": "Japanese (EUC)",
    "gb18030": "Chinese (simplified)",
    "big5hkscs": "Chinese (traditional)",
    "cp949": "Korean",
}
BELOW_LIMIT = {
    "half": (0.5, "half their limit"),
    "limit": (1.0, "their limit"),
    "zero": (0.0, "zero"),
    "gap": (math.nan, "missing"),
}
_DELIMITERS = {"tab": "Tab", "semicolon": "Semicolon", "bar": "Bar", "comma": "Comma"}


def _line(title: str, meaning: str) -> int:
    return parameter(0, title, f"{meaning}; 0 finds it.", high=20_000_000, special=(0, _FIND[AUTO]))


@dataclass(frozen=True)
class ReadOptions(Configurable):
    sheet: str = parameter("", "Sheet", "The name of the workbook's sheet to read.")
    delimiter: str = parameter(
        AUTO,
        "Separator",
        "What stands between two columns.",
        choices=_FIND | _DELIMITERS | {"blanks": "Runs of blanks", "aligned": "Two or more blanks"},
    )
    decimal: str = parameter(
        AUTO,
        "Decimal mark",
        "The mark before the fraction. The other one groups thousands.",
        choices=_FIND | {"point": "Point (1.5)", "comma": "Comma (1,5)"},
    )
    header: str = parameter(
        AUTO,
        "Header row",
        "Whether the table's first line holds the column names.",
        choices=_FIND | {"yes": "Has names", "no": "No names"},
    )
    first_line: int = _line(
        "Table starts at line", "The line of the header, or of the first row if it has none"
    )
    first_row: int = _line("First row is at line", "The line that holds the first row of data")
    last_row: int = _line("Last row is at line", "The line that holds the last row of data")
    encoding: str = parameter(
        AUTO, "Encoding", "Change this if accents look wrong.", choices=_FIND | ENCODINGS
    )
    missing: str = parameter(
        "", "Missing value codes", "More codes for a missing value, such as -999; comma-separated."
    )
    as_labels: str = parameter(
        "", "Keep as typed", "Columns to read as labels, with no repairs; comma-separated."
    )
    as_dates: str = parameter(
        "", "Read as dates", "Columns of a spreadsheet's day numbers, like 45366; comma-separated."
    )
    as_numbers: str = parameter(
        "", "Keep as numbers", "Columns that only look like day numbers; comma-separated."
    )
    date_order: str = parameter(
        AUTO,
        "Dates",
        "How to read a date such as 03/04/2024.",
        choices=_FIND | {"day": "Day first", "month": "Month first", "year": "Year first"},
    )
    below_limit: str = parameter(
        "half",
        "Values like <0.05",
        "What a value below a detection limit becomes.",
        choices={"half": "Half the limit", "limit": "The limit", "zero": "Zero", "gap": "Missing"},
    )
    uneven_rows: str = parameter(
        "refuse",
        "Uneven rows",
        "What to do with a row that has too few or too many cells.",
        choices={"refuse": "Stop and ask", "pad": "Pad short rows", "skip": "Leave them out"},
    )
    undeclared: str = parameter(
        "refuse",
        "Undeclared labels",
        "What to do with a label that an ARFF file's header does not list.",
        choices={"refuse": "Stop and ask", "add": "Add them", "gap": "Read as missing"},
    )


def items_of(text: str) -> set[str]:
    """The items of a comma-separated option."""
    return {item.strip() for item in text.split(",")} - {""}


def is_listed(name: str, option: str) -> bool:
    """Whether a comma-separated option has this name, which may have commas of its own."""
    return items_of(name) <= items_of(option)


@dataclass(frozen=True)
class Fix:
    """One option's value, with which a refused file would get further."""

    words: str
    option: str
    value: Value


DECIMAL_FIXES = (
    Fix("The comma groups thousands", "decimal", "point"),
    Fix("The comma is the decimal mark", "decimal", "comma"),
)
DATE_FIXES = (
    Fix("The day comes first", "date_order", "day"),
    Fix("The month comes first", "date_order", "month"),
)
YEAR_FIX = Fix("The year comes first", "date_order", "year")


class ReadError(UserError):
    """A refusal. Its text gives each fix as a command-line option; a window shows `cause`."""

    def __init__(self, cause: str, *fixes: Fix, line: int = 0) -> None:
        self.cause = f"Line {line:,}: {cause}" if line else cause
        self.fixes = fixes
        self.line = line
        offers = [f"{fix.words}: --{fix.option.replace('_', '-')}={fix.value}" for fix in fixes]
        super().__init__("\n  ".join([self.cause, *offers]))
