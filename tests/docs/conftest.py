import random

import pytest


@pytest.fixture(autouse=True)
def readers_folder(tmp_path, monkeypatch):
    """An empty current folder, which also takes the user's settings. Secrets are the same in every run."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    stream = random.Random(1)
    monkeypatch.setattr("secrets.token_hex", lambda size=32: stream.randbytes(size).hex())
