import pytest

from persv.access.people import new_person
from persv.errors import PersvError


def test_an_id_of_digits_is_its_own_keypad_number():
    assert new_person("0042", "Zoë").keypad == "0042"


def test_any_other_id_gets_a_number_unless_one_is_given():
    keypad = new_person("alice", "Alice").keypad
    assert keypad.isdigit()
    assert len(keypad) == 6
    assert new_person("alice", "Alice", "007").keypad == "007"


def test_a_name_keeps_its_letters_and_loses_stray_spaces():
    assert new_person("zoë", "  Zoë\u00a0 O'Neil\n").name == "Zoë O'Neil"


@pytest.mark.parametrize(
    ("person_id", "name", "keypad", "message"),
    [
        ("", "A", None, "an ID is"),
        ("a b", "A", None, "an ID is"),
        ("-a", "A", None, "an ID is"),
        ("a" * 65, "A", None, "an ID is"),
        ("a", " ", None, "a name is"),
        ("a", "\x1b[2J", None, "a name is"),
        ("a", "A" * 201, None, "a name is"),
        ("a", "A", "12#", "a keypad number is"),
        ("a", "A", "", "a keypad number is"),
    ],
)
def test_bad_details_are_refused(person_id, name, keypad, message):
    with pytest.raises(PersvError, match=message):
        new_person(person_id, name, keypad)
