"""Grading a class. One student's unreadable file, or a fault that it exposes, never stops the rest."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from ..exercises.errors import ExerciseFault, InputError
from ..generator.pages import Heading, feedback_page, unmarked_page
from ..grader.answer_file import read_answers
from ..grader.marking import mark
from ..templates.environment import render
from ..templates.language import language_for
from ..templates.plain import plain_text
from ..templates.text import _
from .files import staging_folder, write_text
from .parallel import Progress, each_result
from .release import Release, open_release
from .results import FORMAT_VERSION, Results, StudentResult
from .roster import Student
from .submissions import SubmittedFile, find_submissions, submission_text

Task = tuple[Student, SubmittedFile | None]


def grade(
    release: Path | str,
    submissions: Path | str,
    out: Path | str,
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Results:
    out = Path(out)
    opened, students = open_release(Path(release))
    opened.keep_out_of_handouts(out)
    if out.resolve() == Path(submissions).resolve():
        raise InputError("is the folder of submissions; results need a folder of their own", out)
    files = find_submissions(Path(submissions), opened, students, skip=out)
    # A gradable file outranks the same student's stray ones.
    counting = {
        file.student_id: file for status in ("error", "graded") for file in files if file.status == status
    }
    tasks = [(student, counting.get(student.id)) for student in students]
    assignment = opened.assignment
    results = Results(out, [item.name for item in assignment.exercise], assignment.max_score, [], files)

    with staging_folder(out) as staging:
        (staging / "feedback").mkdir()
        write_text(staging / "feedback/.gitignore", "*\n")  # the pages hold worked solutions
        # Written student by student, so that memory does not grow with the class.
        with (staging / "results.json").open("w", encoding="utf-8", newline="\n") as details:
            head = {"version": FORMAT_VERSION, "release": opened.id, "title": assignment.title}
            details.write(json.dumps(head)[:-1] + ', "students": [')
            graded = each_result(partial(_grade_student, opened, staging), tasks, jobs, progress)
            for (result, detail), (_student, file) in zip(graded, tasks):
                details.write(("," if results.students else "") + "\n" + detail)
                results.students.append(result)
                if file and file.status == "graded" and result.status == "error":
                    file.status, file.cause = "error", (result.cause or "").removeprefix(f"{file.name} ")
            outcomes = [
                {"file": each.name, "status": each.status, "student_id": each.student_id, "cause": each.cause}
                for each in files
            ]
            details.write(f'\n], "files": {json.dumps(outcomes)}}}\n')
        write_text(staging / "grades.csv", results.grades_csv())
        english = language_for("en")
        heading = Heading(assignment.title, english, "", release=opened.id)
        write_text(
            staging / "report.html", render("report.html.jinja", english, heading=heading, results=results)
        )
        _publish(staging, out)
    return results


def _publish(staging: Path, out: Path) -> None:
    (out / "feedback").mkdir(parents=True, exist_ok=True)
    for page in (staging / "feedback").iterdir():
        page.replace(out / "feedback" / page.name)
    for name in ("results.json", "report.html", "grades.csv"):
        (staging / name).replace(out / name)


def _grade_student(release: Release, staging: Path, task: Task) -> tuple[StudentResult, str]:
    student, file = task
    result = StudentResult(student.id, student.name, "error")
    items: list[dict[str, Any]] = []
    if file is None:
        result.status = "missing"
        page = unmarked_page(release.heading(student), _("No answer file was found for you."))
    elif file.status == "error":
        result.cause = f"{file.name} {file.cause}"
        page = unmarked_page(release.heading(student), _("Your answer file could not be used."))
    else:
        try:
            page, items = _mark_file(release, student, file, result)
        except ExerciseFault as fault:
            result.cause = f"{file.name} met a fault that is not the student's: {fault}"
            page = unmarked_page(release.heading(student), _("Marking failed, through no fault of yours."))
    write_text(staging / result.feedback, page)
    detail = {
        "student_id": student.id,
        "name": student.name,
        "status": result.status,
        "cause": result.cause,
        "file": file and file.name,
        "score": None if result.score is None else float(result.score),
        "max_score": float(release.assignment.max_score),
        "problems": result.problems,
        "items": items,
    }
    return result, json.dumps(detail)


def _mark_file(
    release: Release, student: Student, file: SubmittedFile, result: StudentResult
) -> tuple[str, list[dict[str, Any]]]:
    items = release.items(student)
    steps_by_item = {item.name: [question.step.name for question in item.questions] for item in items}
    answered = read_answers(submission_text(file.path, release), steps_by_item)
    if not answered.lines:
        result.cause = f"{file.name} has no line of the form 'step = value'"
        return unmarked_page(release.heading(student), _("Your answer file could not be used.")), []
    marks = [mark(item.key, answered.answers[item.name], item.rules) for item in items]
    page = feedback_page(release.heading(student), items, marks, answered.problems)
    write = plain_text(release.language)
    result.status = "graded"
    result.item_scores = {item.name: marked.score for item, marked in zip(items, marks)}
    result.problems = [f"line {problem.line}: {write.text(problem.message)}" for problem in answered.problems]
    return page, [
        {"item": item.name, "exercise": item.key.exercise.id} | marked.as_json()
        for item, marked in zip(items, marks)
    ]
