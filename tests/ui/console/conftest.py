import pytest

from persv.office import Office
from persv.site import Site
from piloting import OPERATOR, PASSWORD


@pytest.fixture
def site(tmp_path):
    """With two doors, an operator, and Alice and Bob."""
    (tmp_path / "site").mkdir(mode=0o700)
    (tmp_path / "site" / "config.yaml").write_text("time_zone: Europe/Stockholm\nother_doors: [{name: yard}]\n")
    with Site.create(tmp_path / "site") as site:
        office = Office(site, "tester")
        office.operators.add(OPERATOR, PASSWORD)
        office.people.add("0042", "Alice Example")
        office.people.add("bob", "Björn Sample", "2002")
        yield site
