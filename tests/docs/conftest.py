import pytest


@pytest.fixture(autouse=True)
def _in_readers_folder(readers_folder):
    """Every page is followed there."""
