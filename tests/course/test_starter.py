import re
from datetime import timedelta

import pytest

from stepmark.course.assignments.assignment_file import read_assignment
from stepmark.course.demo.starter_files import init
from stepmark.support.errors import InputError


@pytest.fixture
def uncommented(tmp_path):
    path = init(tmp_path)[0]
    path.write_text(re.sub(r"(?m)^# (?=\w+ = )", "", path.read_text()))
    return path


def test_the_commented_settings_work_where_they_stand(uncommented):
    assignment = read_assignment(uncommented)
    due = assignment.deadline
    assert float(assignment.late.share_lost(due + timedelta(hours=25), due)) == 0.2


@pytest.mark.parametrize(
    ("setting", "advice"),
    [
        ("penalty = 10", "write 0.1 for 10%"),
        ('penalty = "2.5%"', "write 0.025 for 2.5%"),
        ("most = 50", "write 0.5 for 50%"),
        ("penalty = 500", "less than or equal to 1"),
    ],
)
def test_a_percentage_is_refused_with_its_share(uncommented, setting, advice):
    uncommented.write_text(uncommented.read_text().replace("penalty = 0.1", setting))
    with pytest.raises(InputError, match=advice):
        read_assignment(uncommented)
