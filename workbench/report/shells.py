"""A command, spelled so that it runs as pasted into this system's shells."""

import re
import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence

from workbench.report.document import Paragraph

_LINE = 94
"""Characters. A PDF would wrap a longer line, and it would then be pasted as two commands."""
_PLAIN = re.compile(r"--[\w.=/:+-]*|\w[\w.=/:+-]*", re.ASCII)
_POWERSHELL_ACTS_ON = re.compile(r'[$`"“”„]')
"""Even between double quotes."""


def command_to_paste(words: Sequence[str]) -> Iterator[Paragraph]:
    if sys.platform != "win32":
        yield Paragraph(_continued(map(shlex.quote, words), "\\"), "code")
        return
    for_cmd = _for_cmd(words)
    if (
        "\n" in for_cmd
        or _POWERSHELL_ACTS_ON.search("".join(words))
        or re.search(r"[%\\]", for_cmd)
    ):
        yield Paragraph("In PowerShell:")
        yield Paragraph(_for_powershell(words), "code")
        yield Paragraph("In Command Prompt (cmd):")
    yield Paragraph(for_cmd, "code")


def in_lines(words: Iterable[str]) -> list[str]:
    """Indented lines, which break only between these words."""
    lines = [" "]
    for word in words:
        if len(lines[-1]) + len(word) > _LINE:
            lines.append(" ")
        lines[-1] += f" {word}"
    return lines


def _continued(words: Iterable[str], mark: str) -> str:
    return f" {mark}\n".join(in_lines(words)).strip()


def _for_cmd(words: Sequence[str]) -> str:
    def spell(word: str) -> str:
        # cmd replaces %NAME% even between quotes, but no variable has a quote in its name.
        return word if _PLAIN.fullmatch(word) else "%".join(map(_for_program, word.split("%")))

    # A PDF drops the indent, and the caret that ends a line would then disarm a quote after it.
    return re.sub(r'(\n *)"([\w.=-]+)', r'\1\2"', _continued(map(spell, words), "^"))


def _for_powershell(words: Sequence[str]) -> str:
    def spell(word: str) -> str:
        return (
            word if _PLAIN.fullmatch(word) else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
        )

    def is_mangled(word: str) -> bool:
        return '"' in word or word.endswith("\\")

    if not any(map(is_mangled, words)):
        return _continued(map(spell, words), "`")
    # PowerShell 5, which comes with Windows, passes these on without escaping them. Later versions
    # are asked to do the same, so that one spelling suits all.
    escaped = (_for_program(word) if is_mangled(word) else word for word in words)
    command = _continued(map(spell, escaped), "`")
    return f"& {{ $PSNativeCommandArgumentPassing = 'Legacy'\n{command} }}"


def _for_program(word: str) -> str:
    """Quotes as a Windows program reads them. A doubled quote keeps the shell's count even."""
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'
