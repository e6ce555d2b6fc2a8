import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
END_OF_STEP = "--- end of step ---"
# Exit code 1 is a refusal, which the page shows on purpose.
PREAMBLE = """exec 2>&1
persv() { "$PYTHON" -m persv "$@" || [ $? = 1 ]; }
set -e -o pipefail
"""


def test_the_first_day_goes_as_the_page_says(tmp_path):
    page = (ROOT / "docs" / "walkthrough.md").read_text(encoding="utf-8")
    steps = re.findall(r"```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?", page, re.DOTALL)
    assert sum(bool(shown) for _, shown in steps) == page.count("```text") > 0
    script = PREAMBLE + f"echo '{END_OF_STEP}'\n".join(commands for commands, _ in steps)
    environment = os.environ | {"PYTHON": sys.executable, "TMPDIR": str(tmp_path), "PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        ["bash", "-c", script], cwd=ROOT, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert (done.returncode, "Traceback" in done.stdout) == (0, False), done.stdout[-3000:]
    for (commands, shown), output in zip(steps, done.stdout.split(END_OF_STEP), strict=True):
        printed = iter(output.splitlines())
        for line in shown.splitlines():
            pattern = ".*".join(map(re.escape, line.strip().split("…")))
            assert any(re.fullmatch(pattern, each.strip()) for each in printed), f"no {line!r} from\n{commands}{output}"
