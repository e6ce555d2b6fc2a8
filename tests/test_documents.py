import traceback

import pytest

from persv.errors import PersvError
from persv.formats.documents import read_document
from persv.settings import Settings


def mistake(tmp_path, text):
    (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(PersvError) as raised:
        read_document(tmp_path / "config.yaml", Settings)
    return raised.value


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("lockout:\n  failurs: 3\n", "lockout.failurs is not a known setting"),
        ("lockout:\nfailures: 3\n", "failures is not a known setting"),
        ("lockout:\n  failures: many\n", "lockout.failures: .* not 'many'"),
        ("other_doors:\n  name: yard\n", "other_doors must be a list"),
        ('time_zone: "\\UFFFFFFFF"\n', "is not YAML"),
    ],
)
def test_a_mistyped_setting_is_named(tmp_path, text, named):
    with pytest.raises(PersvError, match=named):
        raise mistake(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        "events:\n  password: [hunter2]\n",
        "events:\n  pasword: hunter2\n",
        "events:\n  password: hunter2: x\n",
        "events:\n  password: 'hunter2\n",
        "events:\n  password: !hunter2!x\n",
        "door:\n  unlock_seconds: 5\n    password:hunter2\n",
        "door:\n  name: main\n    password hunter2\n",
        "telephone:\n  registrations: {server: pbx, user: a, password: hunter2}\n",
        "telephone:\n  registrations: [{server: pbx, user: a, password:hunter2}]\n",
        "telephone:\n  registrations: [{server: pbx, password: x,hunter2, user: a}]\n",
        "telephone:\n  registrations: [{server: 'sip:a:hunter2@pbx', user: a, password: x}]\n",
        "telephone:\n  peers:\n    - {password: hunter2}\n",
        "database: postgress://me:hunter2@host/name\n",
        "time_zone: local\n  database:postgresql://me:hunter2@host/name\n",
    ],
)
def test_no_mistake_shows_a_password(tmp_path, text):
    assert "hunter2" not in "".join(traceback.format_exception(mistake(tmp_path, text)))
