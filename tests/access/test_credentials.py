import pytest

from persv.access.credentials import Kind, checked_secret, random_secret
from persv.errors import PersvError


@pytest.mark.parametrize("kind", Kind)
def test_random_secrets_differ_and_would_pass_as_chosen_ones(kind):
    drawn = {random_secret(kind) for _ in range(50)}
    assert len(drawn) > 45
    assert all(checked_secret(kind, secret) == secret for secret in drawn)


@pytest.mark.parametrize("secret", ["0000", "9876", "7890", "2468", "3535", "123123", "831", "83a1", "8" * 13, "٨٣١٧"])
def test_a_weak_or_malformed_pin_is_refused_without_being_repeated(secret):
    with pytest.raises(PersvError) as error:
        checked_secret(Kind.PIN, secret)
    assert secret not in str(error.value)


def test_a_duress_pin_opens_a_door_by_itself_so_four_digits_will_not_do():
    assert checked_secret(Kind.PIN, "83 17") == "8317"
    with pytest.raises(PersvError, match="6 to 12 digits"):
        checked_secret(Kind.DURESS, "8317")
