import pytest

from stepmark.grader.feedback import useful_reading


@pytest.mark.parametrize(
    ("typed", "reading", "shown"),
    [
        ("-32", "-32", None),
        ("−0.500", "-0.5", None),
        ("2.0", "2", None),
        ("0,250", "0,25", None),
        ("1, 2;3, 4", "[1 2; 3 4]", None),
        ("b", "B", None),
        ("0.93333333333333333", "0.933333333333", None),
        ("14/15 1/2", "[0.933333333333 0.5]", "[0.933333… 0.5]"),
        ("14/15", "0,933333333333", "0,933333…"),
        ("1,5", "1.5", "1.5"),
        ("1,500", "1500", "1500"),
        ("1,0", "[1 0]", "[1 0]"),
        ("1 2 3 4", "[1 2; 3 4]", "[1 2; 3 4]"),
        ("?", None, None),
    ],
)
def test_a_reading_is_shown_only_where_it_adds_something(typed, reading, shown):
    assert useful_reading(typed, reading) == shown
