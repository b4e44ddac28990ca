"""What a command says once it has changed the record."""

from pathlib import Path

import click

from .shared import say


def say_done(release: Path, *lines: str, counts: bool = True) -> None:
    for line in lines:
        say(line)
    renewal = f"To update your results folder, run: stepmark regrade {release} --out FOLDER"
    click.echo(f"The marks are up to date. {renewal}" if counts else renewal)


def whom(release: Path, student: str) -> str:
    """The student's id and name, so that a mistyped id is noticed."""
    from ..course.courses import open_course
    from ..course.people.lookup import id_and_name

    with open_course(release) as course:
        found = course.people.find(student.strip())
    return id_and_name(found) if found else student
