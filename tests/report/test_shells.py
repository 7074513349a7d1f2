"""Commands are pasted into the real shells, where this computer has them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from workbench.report import shells

PLAIN = ["stack", "my R&D (2).csv", "./-a.csv", "--learners=rf,nb", "--set=a.b=0.10", "--methods="]
AWKWARD = [
    *("--target=a<b | c^d", "50%", "%PATH%", "$HOME `n", "it's ‘so’ “too”", "a;b #c @d", "ρ Łódź"),
    *('--positive=5" pipe & co', 'say "a b" \\"c', '"', "C:\\my data\\", "\\%", "1e3", "--x=1:a"),
]
CASES = {"plain": PLAIN, "long": PLAIN * 9, "signs": AWKWARD[:7], "quotes": AWKWARD * 2}


@pytest.fixture
def on_windows(monkeypatch):
    monkeypatch.setattr(shells, "sys", SimpleNamespace(platform="win32"))
    return lambda words: [part.text for part in shells.command_to_paste(words)]


def test_a_short_command_is_one_line_for_both_shells(on_windows):
    assert on_windows(PLAIN) == [
        'stack "my R&D (2).csv" "./-a.csv" "--learners=rf,nb" --set=a.b=0.10 --methods='
    ]


def test_where_the_shells_differ_each_gets_its_own(on_windows):
    assert on_windows(["go", "it's $5", "%A%"]) == [
        "In PowerShell:",
        "go 'it''s $5' '%A%'",
        "In Command Prompt (cmd):",
        'go "it\'s $5" ""%"A"%""',
    ]
    _, powershell, _, cmd = on_windows(["go", "a" * 85, "--b=c d"])
    assert powershell == f"go {'a' * 85} `\n  '--b=c d'"
    assert cmd == f'go {"a" * 85} ^\n  --b=c" d"'
    assert on_windows(["go", '5" pipe'])[1] == (
        """& { $PSNativeCommandArgumentPassing = 'Legacy'\ngo '"5"" pipe"' }"""
    )


@pytest.mark.slow
@pytest.mark.parametrize("shell", ["cmd", "powershell", "pwsh"])
def test_the_program_gets_the_very_words(on_windows, tmp_path, shell):
    if not shutil.which(shell) or (os.environ.get("WINEPREFIX") and shell != "cmd"):
        pytest.skip(f"needs {shell}")
    python = Path(sys.executable)
    settings = os.environ | {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"}
    echo = "import json, sys; print(json.dumps(sys.argv[1:]), file=open('got', 'a'))"
    (tmp_path / "echo.py").write_text(echo)
    commands, expected = [], []
    for words in CASES.values():
        if shell == "cmd":  # It reads its input in the code page of the console.
            words = [word for word in words if word.isascii()]
        spellings = on_windows([python.stem, "echo.py", *words])
        command = spellings[-1] if shell == "cmd" else spellings[:2][-1]
        commands += [command, command.replace("\n  ", "\n")]  # as copied from a PDF
        expected += [words, words]
    pasted = "\n".join([*commands, "exit\n"])
    (tmp_path / "pasted.ps1").write_text(pasted, encoding="utf-8-sig")
    options = ["-NoProfile", "-ExecutionPolicy", "Bypass", "-File", "pasted.ps1"]
    (tmp_path / "typed").write_text(pasted, encoding="utf-8")  # A batch file has other rules for %.
    with (tmp_path / "typed").open() as typed:
        launch = [shell, *(["/d"] if shell == "cmd" else options)]
        subprocess.run(launch, stdin=typed, cwd=tmp_path, env=settings, timeout=300)
    assert list(map(json.loads, (tmp_path / "got").read_text().splitlines())) == expected
