"""The example in docs/library.md, as a reader would copy it."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE, OUTPUT = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/library.md").read_text("utf-8"), re.DOTALL)


def test_the_example_prints_what_the_page_says(capsys):
    exec(EXAMPLE, {})
    assert capsys.readouterr().out == OUTPUT
    assert len([line for line in EXAMPLE.splitlines() if line]) <= 10


def test_the_example_is_well_typed_and_a_misuse_is_not(tmp_path):
    (tmp_path / "example.py").write_text(EXAMPLE + 'engine.verify(voiceprint, "a.wav", Channel.DOOR)\n')
    command = [sys.executable, "-m", "mypy", "--no-error-summary", tmp_path / "example.py"]
    [complaint] = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.splitlines()
    assert 'incompatible type "str"; expected "Reading"' in complaint
