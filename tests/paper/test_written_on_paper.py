"""A written answer's box goes to a marker as a picture, and never to review."""

import exam_hall
from exam_hall import ANN, BOB, INSTRUCTOR, marks, pages, scan, set_exam, use_known_readings, waiting
from served_course import ServedCourse, text_of

from stepmark import api
from stepmark.paper.review.queue import reviewer

WHY = """points = 3
[[exercise.written]]
name = "why"
prompt = "Why?"
points = 1
rubric = [{ points = 1, text = "Says why" }]
"""


def test_it_is_marked_from_its_picture_and_a_second_scan_keeps_the_mark(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(exam_hall, "EXAM", exam_hall.EXAM.replace("points = 3\n", WHY))
    use_known_readings(monkeypatch)
    set_exam(roster="roster.csv", variants=1, copies=3)
    variant = "A"
    # No ink is found in the second one's box, and the third copy is a spare.
    spare = [each | {"texts": dict.fromkeys(each["texts"], "")} for each in pages(variant, 3)]
    scan(*pages(variant, 1, ANN, why="!"), *pages(variant, 2, BOB), *spare)
    for card in ("number",) * len(waiting()):
        exam_hall.answer(card)
    assert marks() == ["pending", "pending", "missing"]
    answers = {each.student.id: each.id for each in api.written_answers("hall")[0].answers}
    api.generate("course.toml")
    with ServedCourse() as site:
        client = site.client(INSTRUCTOR)
        page = client.get(f"{site.root}/instructor/written/answer?item=chain&step=why&answer={answers[ANN]}")
        picture = page.text.partition('class="handwritten" src="')[2].partition('"')[0].replace("&amp;", "&")
        assert ANN not in page.text and client.get(picture).mimetype == "image/jpeg"
        api.mark_written("hall", answers[ANN], [1])
        api.mark_written("hall", answers[BOB], [])
        scan(*pages(variant, 1, ANN, why="!"))
        assert marks() == [4, 3, "missing"]
        with reviewer("hall") as person:  # only a regrade may issue the step marks again
            issued = person.record.markings.read()
            assert not person.cards() and person.record.markings.read() == issued != []
        assert "Written on paper ✓ Says why" in text_of(
            client.get(f"{site.root}/instructor/student?student={ANN}")
        )
