import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def test_the_demo_runs_from_the_wheel_in_another_folder(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed"), "PERSV_SITE": str(tmp_path / "site")}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    assert python("-c", "from persv import shipped; print(shipped.PROMPTS)").startswith(str(tmp_path))
    calls, _, summary = python("-m", "persv", "demo").partition("Summary")
    assert calls.partition("replays")[2].count("as alex, reject: a recording") == 2  # and then Alex is locked out
    assert [line.split()[-1] for line in summary.strip().splitlines()] == ["enrolled", "admitted", "refused", "refused"]
    assert not (tmp_path / "site").exists()
