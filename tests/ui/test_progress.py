import sys

import pexpect

from persv.ui.progress import progress_bar, track


def test_a_terminal_gets_a_bar():
    code = "from persv.ui.progress import track; print('sum', sum(track(range(5), 'Scoring')))"
    shown = pexpect.run(f'{sys.executable} -c "{code}"', env={"TERM": "xterm", "PYTHONPATH": ":".join(sys.path)})
    assert all(part in shown for part in (b"Scoring", b"100%", b"sum 10"))


def test_a_log_gets_a_line_for_a_stage_and_nothing_for_a_passing_bar(capsys):
    assert list(track([1, 2], "Scoring")) == list(progress_bar("Loading")([1, 2])) == [1, 2]
    assert capsys.readouterr() == ("", "Scoring\n")
