"""Commands that give a student more time, set a mark, or choose the work that counts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from .shared import PATH, counted, course_argument, release_argument, say

table_option = click.option(
    "--from", "table", type=PATH, metavar="TABLE", help="Many at once, in place of STUDENT."
)


def say_done(release: Path, *lines: str, counts: bool = True) -> None:
    for line in lines:
        say(line)
    renewal = f"To renew a folder of results: stepmark regrade {release} --out RESULTS"
    click.echo(f"It counts now. {renewal}" if counts else renewal)


def whom(release: Path, student: str) -> str:
    """Their id and name, for a confirmation."""
    from ..course.courses import open_course
    from ..course.people.lookup import id_and_name

    with open_course(release) as course:
        found = course.people.find(student.strip())
    return id_and_name(found) if found else student


@contextmanager
def moves_of(release: Path, student: str) -> Iterator[list[str]]:
    """Once the change is made, the list says which of the student's marks it has moved."""
    from ..course.courses import open_course
    from ..course.marks.results import Move

    with open_course(release) as course:
        before = course.marks_of(student)
    lines: list[str] = []
    yield lines
    with open_course(release) as course:
        for folder, new in course.marks_of(student).items():
            if (old := before.get(folder, new)).score != new.score:
                move = Move(new.id, old.status, old.score, new.status, new.score, [])
                lines.append(f"The mark in {folder}: {move.summary}")


def _check_form(student: str | None, table: Path | None, remove: bool, *values: Any) -> None:
    if (student is None) == (table is None):
        raise click.UsageError("give either a STUDENT or --from TABLE")
    if ((table or remove) and any(each is not None for each in values)) or (table and remove):
        raise click.UsageError("--from and --remove take no values beside them")


@click.command()
@course_argument
@click.argument("student", required=False)
@click.option("--until", metavar="TIME", help='The new deadline, such as "2027-03-05 12:00".')
@click.option("--days", type=int, help="Days after the class's deadline.")
@click.option("--extra-minutes", type=int, help="More time in a timed quiz.")
@click.option("--extra-time", metavar="PERCENT", help="The same as a share of the quiz, such as 25%.")
@click.option("--extra-attempts", type=int, help="More attempts than the assignment allows.")
@click.option("--reason", default="", help="Kept in the record. The student does not see it.")
@click.option("--remove", is_flag=True, help="Take the extension back.")
@table_option
def extend(
    release: Path,
    student: str | None,
    until: str | None,
    days: int | None,
    extra_minutes: int | None,
    extra_time: str | None,
    extra_attempts: int | None,
    reason: str,
    remove: bool,
    table: Path | None,
) -> None:
    """Give a student more time, in one release or for the whole course."""
    from ..course import more_time
    from ..course.marks import extensions

    _check_form(
        student, table, remove, until, days, extra_minutes, extra_time, extra_attempts, reason or None
    )
    if student is not None and remove:
        with moves_of(release, student) as moves:
            more_time.remove_extension(release, student)
        if moves:
            moves.append(
                "To keep the work so far and take no more, give the extension again, until the present time."
            )
        say_done(release, f"{whom(release, student)}: the extension is removed.", *moves)
        return
    if student is None:
        granted = extensions.import_extensions(release, table or Path())
        notes = (note for each in granted for note in each.notes)
        say_done(release, f"Recorded {counted(len(granted), 'extension')}.", *notes)
        return
    terms: dict[str, Any] = {"days": days, "extra_minutes": extra_minutes, "extra_time": extra_time}
    with moves_of(release, student) as moves:
        new = more_time.extend(release, student, until, extra_attempts=extra_attempts, reason=reason, **terms)
    say_done(release, f"{whom(release, student)}: {new.text}", *new.notes, *moves)


@click.command()
@release_argument
@click.argument("student", required=False)
@click.option("--item", default="", help="Default: the total.")
@click.option("--step", default="", help="Default: the whole item.")
@click.option("--score", help="Points, or a share such as 50%.")
@click.option("--reason", default="", help="Needed. The student sees it in the feedback.")
@click.option("--remove", is_flag=True, help="Take the override back.")
@table_option
def override(
    release: Path,
    student: str | None,
    item: str,
    step: str,
    score: str | None,
    reason: str,
    remove: bool,
    table: Path | None,
) -> None:
    """Set a mark by hand, on appeal or for work on paper."""
    from ..course.marks import overrides

    _check_form(student, table, remove, score, (table and (item or step)) or None)
    if table:
        given = overrides.import_overrides(release, table, reason)
        _say_overridden(release, given, f"Recorded {counted(len(given), 'override')}.")
    elif student is not None and remove:
        with moves_of(release, student) as moves:
            overrides.remove_override(release, student, item=item, step=step)
        say_done(release, f"{whom(release, student)}: the override is removed.", *moves)
    elif student is None or score is None or not reason:
        raise click.UsageError("an override needs --score and --reason")
    else:
        with moves_of(release, student) as moves:
            new = overrides.override(release, student, score, reason, item=item, step=step)
        _say_overridden(release, [new], f"{whom(release, student)}: {new}", *moves)


def _say_overridden(release: Path, given: list[Any], *done: str) -> None:
    from ..course.marks.overrides import overrides_without_effect

    idle = overrides_without_effect(release, (each.student_id for each in given))
    notes = [f"This override of {each.student_id} does not count now: {each}" for each in idle]
    say_done(release, *done, *notes, counts=set(idle).isdisjoint(given))


@click.command()
@release_argument
@click.argument("student")
@click.argument("work", metavar="[FILE|RECEIPT]", required=False)
@click.option("--saved", is_flag=True, help="What the student saved on the server, but did not hand in.")
@click.option("--time", help="When it was handed in. Default: when it was uploaded or last saved.")
@click.option("--reason", default="")
def accept(release: Path, student: str, work: str | None, saved: bool, time: str | None, reason: str) -> None:
    """Make a corrected file, an earlier submission or saved work count."""
    from ..course.releases.release import open_release
    from ..course.submissions.acceptance import accept
    from ..support.times import written_time

    with moves_of(release, student) as moves:
        chosen = accept(release, student, work, saved=saved, time=time, reason=reason)
    zone = open_release(release)[0].assignment.zone
    when = (
        f"as handed in on {written_time(chosen.time, zone)}"
        if chosen.time
        else "with no time, so it is never late"
    )
    what = "the saved work" if saved else chosen.label
    say_done(release, f"{whom(release, student)}: {what} counts, {when}.", *moves)


@click.command()
@release_argument
@click.argument("student")
@click.argument("receipt")
@click.option("--reason", required=True)
def withdraw(release: Path, student: str, receipt: str, reason: str) -> None:
    """Stop a submission from counting."""
    from ..course.submissions.acceptance import withdraw

    with moves_of(release, student) as moves:
        withdrawn = withdraw(release, student, receipt, reason)
    say_done(release, f"{whom(release, student)}: {withdrawn.label} no longer counts.", *moves)


COMMANDS = [extend, override, accept, withdraw]
