"""Skip a test for a user who lacks what it needs, but never in CI."""

import os

import pytest


def need(present, what):
    if not present:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"needs {what}")
