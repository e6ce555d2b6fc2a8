import pytest


@pytest.fixture
def site(either_site):
    """Every test here runs on SQLite and on PostgreSQL."""
    return either_site
