from contextlib import contextmanager
from uuid import uuid4

import pytest
from databases import postgres_server
from released.archive import restore


@pytest.fixture(scope="package")
def empty_database():
    """Gives a context manager for the URL of a new database."""

    @contextmanager
    def empty_database():
        name = f"test_{uuid4().hex}"
        connection.execute(f"CREATE DATABASE {name}")
        yield url.replace("/postgres?", f"/{name}?")
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")

    with postgres_server() as url, pytest.importorskip("psycopg").connect(url, autocommit=True) as connection:
        yield empty_database


@pytest.fixture
def on_sqlite(tmp_path, monkeypatch):
    """The current folder, holding the course as 0.1.0 left it."""
    monkeypatch.chdir(tmp_path)
    return restore(tmp_path)


@pytest.fixture
def on_postgres(tmp_path, monkeypatch, empty_database):
    monkeypatch.chdir(tmp_path)
    with empty_database() as url:
        yield restore(tmp_path, url)


@pytest.fixture(params=["on_sqlite", "on_postgres"])
def on_either(request):
    return request.getfixturevalue(request.param)
