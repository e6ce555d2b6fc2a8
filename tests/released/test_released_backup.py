from datetime import date
from pathlib import Path

from kept import problems
from persv.access.entrance import Entrance
from persv.access.messages import Ending
from persv.office import sign_in
from persv.site import KEY, Site
from visits import ALEX, visit

HERE = Path(__file__).parent


def test_it_restores_whole_and_its_secrets_still_work(persv, tmp_path):
    assert persv("restore", HERE / "site-0.2.0.backup", "--key", HERE / "site-0.1.0" / KEY).exit_code == 0
    with Site(tmp_path / "site") as site:
        assert sign_in(site, "manager", "a long password") == "manager"
        assert site.store.people.get("0042").groups == ("staff",)
        assert site.store.rules.holidays() == {date(2030, 12, 25): "Christmas"}
        assert visit(site, steps=[ALEX, {"keys": "8317#"}], entrance=Entrance(pin=True)) is Ending.ADMITTED
    assert problems(tmp_path / "site") == []
