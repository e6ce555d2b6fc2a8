import pytest

from persv.telephone.presses import Presses


@pytest.mark.parametrize(
    ("reports", "keys"),
    [
        ("5@0 up@100 5@200 up@300", "55"),
        ("5@0 up@80 5@125 up@205 6@250", "556"),
        ("5@0 up@100 5@110 up@140 6@300 up@400", "56"),  # a packet came after the first that ended its press
        ("5@0 up@100 5@150 up@400", "55"),  # and after all three, which hides the start of the next
        ("5@0 up@250 5@300 6@500 up@750", "556"),  # INFO, faster than the duration that it claims
        ("up@0 up@500", ""),
    ],
)
def test_each_press_counts_once(reports, keys):
    presses = Presses()
    for what, _, milliseconds in (report.partition("@") for report in reports.split()):
        now = int(milliseconds) / 1000
        presses.up(now) if what == "up" else presses.down(what, now)
    assert presses.take() == keys
    assert presses.take() == ""
