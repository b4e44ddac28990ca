import pytest
from one_release import generate
from term import (
    ANN,
    BOB,
    CAT,
    SUMS,
    Browser,
    links,
    write,
    write_roster,
)


@pytest.fixture
def make(tmp_path, monkeypatch, clock, serve):
    """Makes and serves the release `one`. Gives the browsers of Ann, Bob and the instructor."""
    monkeypatch.chdir(tmp_path)
    write("exercises/sums.py", SUMS)
    write_roster(ANN, BOB, CAT)

    def make(rules="", **options):
        generate(rules, **options)
        app, made = serve("one"), links("one") | links("one", instructor=True)
        return [Browser(app, made[each]) for each in (ANN, BOB, "instructor")]

    return make
