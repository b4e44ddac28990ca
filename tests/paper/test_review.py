"""From readings to marks: what is accepted, what waits, and whose paper it is."""

import csv
import json
import random
import shutil
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from exam_hall import (
    ANN,
    BOB,
    CAT,
    HELPER,
    INSTRUCTOR,
    answer,
    layout_of,
    marks,
    pages,
    right_texts,
    scan,
    set_exam,
    slipped,
    use_known_readings,
    waiting,
)
from pdf_pages import page_texts
from served_course import ServedCourse, text_of

from stepmark import api
from stepmark.cli import main
from stepmark.course.marks.appeals import raise_appeal
from stepmark.course.people.roster import Student
from stepmark.course.releases.layouts import LAYOUTS
from stepmark.course.releases.record import class_record
from stepmark.course.store.entries import now
from stepmark.course.store.events import Actor, Role
from stepmark.course.store.papers import PageState
from stepmark.course.submissions.student_access import access_of
from stepmark.paper.handwriting.readings import Reading
from stepmark.paper.review.owners import find_student, undo_match
from stepmark.paper.review.queue import Outdated, Unlikely, reviewer
from stepmark.paper.scan import refuse_too_large
from stepmark.paper.stack.pages import CutBox
from stepmark.practice.open_questions import OpenQuestions

MISSING, PENDING = "missing", "pending"
UNPLACED, DISPUTED = PageState.UNPLACED, PageState.DISPUTED


@pytest.fixture(scope="module")
def exams(tmp_path_factory):
    """Made once. A test works in a copy."""
    made = {"named": {"roster": "roster.csv"}, "letters": {"variants": 2}}
    made["anonymous"] = {"roster": "roster.csv", "anonymous": True, "copies": 3}
    folder = tmp_path_factory.mktemp("exams")
    for name, options in made.items():
        (folder / name).mkdir()
        with chdir(folder / name):
            set_exam(**options)
    return folder


@pytest.fixture
def sit(exams, tmp_path, monkeypatch):
    use_known_readings(monkeypatch)
    return lambda name: monkeypatch.chdir(shutil.copytree(exams / name, tmp_path / name))


def statuses(scanned):
    boxes = scanned.account.as_json()["boxes"]
    return [each["status"] for each in boxes if each["item"] == "chain"]


def post(client, site, path, **form):
    response = client.post(f"{site.root}/instructor/{path}", data=form)
    assert response.status_code == 303, text_of(response)
    return response.location


def test_a_named_copy_asks_for_no_answer_file(exams):
    first = page_texts(exams / "named/hall/private/print/sheets.pdf")[0]
    assert "Exam paper" in first and "Synthetic One" in first and "answers.txt" not in first


@pytest.mark.parametrize("second", ["the same", "another", "blank"])
def test_a_tentative_reading_counts_only_if_the_second_agrees(sit, monkeypatch, second):
    sit("named")
    right = right_texts(ANN)["chain/last/1"]
    again = Reading({"the same": right, "another": "70.6", "blank": ""}[second])
    monkeypatch.setattr(
        "stepmark.paper.stack.boxes.cut_boxes",
        lambda picture, boxes: [CutBox(each, picture, False) for each in boxes],
    )
    monkeypatch.setattr(
        "stepmark.paper.handwriting.reader.reread_boxes", lambda cutouts, known: [again] * len(cutouts)
    )
    scan(*pages(ANN, last=f"{right}~"))
    assert waiting() == ([] if second == "the same" else ["chain/last/1"])


def test_confirming_a_slip_clears_the_boxes_that_follow_from_it(sit):
    sit("named")
    scanned = scan(*pages(ANN, **slipped(ANN)), "blank", *pages(BOB))
    assert statuses(scanned) == ["review"] * 4 + ["accepted"] * 4
    assert marks() == [PENDING, 4, MISSING]  # long after the due time, and not late
    assert waiting() == ["chain/total/1"]
    answer("chain/total/1")
    assert waiting() == [] and marks() == [3, 4, MISSING]
    assert statuses(scan(*pages(ANN, **slipped(ANN)))) == ["accepted"] * 8

    with reviewer("hall") as person:  # a correction takes away what the later boxes rested on
        paper = person.record.papers.first(student_id=ANN)
        card = person.card(paper, "chain/total/1")
        person.answer(paper.id, card.name, right_texts(ANN)[card.name], card.stamp)
        with pytest.raises(Outdated):
            person.answer(paper.id, card.name, "7", card.stamp)
    assert waiting() == ["chain/pair/1", "chain/pair/2"] and marks()[0] == PENDING


def test_only_the_doubtful_box_waits_and_a_reviewers_own_slip_is_caught(sit):
    sit("named")
    right = right_texts(ANN)
    scanned = scan(*pages(ANN, total="1", pair2=right["chain/pair/2"] + "!", last=""))
    assert statuses(scanned) == ["review", "accepted", "review", "blank"]
    for text in ("", "12..3x"):
        with pytest.raises(Unlikely):
            answer("chain/total/1", text)
    answer("chain/total/1", right["chain/total/1"])
    answer("chain/pair/2")
    assert marks()[0] == 3


def test_after_review_every_mark_is_that_of_the_same_answers_typed(sit):
    sit("named")
    draw, lines = random.Random(3), {}
    truths = {who: slipped(who, by) for who, by in ((ANN, 0), (BOB, 10), (CAT, -3))}
    truths[ANN] |= {"pair1": "", "last": "12,5"}
    truths[CAT] |= {"pair2": "3/4"}
    for who, truth in truths.items():
        read = {name: draw.choice([text, text + "!", "7" + text]) for name, text in truth.items()}
        scan(*pages(who, **read))
        while names := waiting():
            _item, step, cell = names[0].split("/")
            with reviewer("hall") as person:
                card = person.cards()[0]
                person.answer(
                    card.paper, card.name, truth[step + cell * (step == "pair")], card.stamp, insist=True
                )
        pair = f"[{truth['pair1'] or '?'}, {truth['pair2']}]"
        lines[who] = (
            f"student = {who}\n[chain]\ntotal = {truth['total']}\npair = {pair}\nlast = {truth['last']}\n"
        )
    on_paper = [each.item_scores["chain"] for each in api.current_results("hall").students]
    api.generate("final.toml", "roster.csv", "typed", secret_file="secret.txt")
    Path("in").mkdir()
    for who, text in lines.items():
        Path("in", f"{who}.txt").write_text(text)
    assert on_paper == [each.item_scores["chain"] for each in api.grade("typed", "in").students]
    assert len(set(on_paper)) == 3


def test_a_regrade_sends_back_an_accepted_box_that_would_lose_marks(sit):
    sit("named")
    scan(*pages(ANN))
    assert marks()[0] == 4
    code = Path("exercises/chain.py")
    code.write_text(code.read_text().replace("* 3", "* 2"))
    assert marks()[0] == 4 and waiting() == []
    api.regrade("hall", "results", key="new")
    assert marks()[0] == PENDING and waiting() == ["chain/last/1"]
    answer("chain/last/1")
    assert marks()[0] == 3


def test_every_page_is_accounted_for(sit, run):
    sit("named")
    first, *rest = pages(ANN)
    other = pages(BOB, ink=1, total="5")[0]
    scan(*rest, "no_code", *pages(BOB), pages(BOB)[0], other, "blank", "unreadable")
    told = run("scan", "hall")
    assert f"Missing: page 1 of {ANN}" in told and f"No paper from: {CAT}" in told
    assert "1 blank, 1 fed twice, 2 in dispute, 1 not placed, 1 refused" in told
    assert marks() == [PENDING] * 3  # the page with no code may be the third student's

    api.generate("course.toml")
    with ServedCourse() as site, reviewer("hall") as person:
        staff, record = site.client(INSTRUCTOR), person.record
        assert "Different sheets with one code" in text_of(staff.get(f"{site.root}/instructor/papers"))
        [loose], rivals = (record.scanned_pages.read(state=each) for each in (UNPLACED, DISPUTED))
        assert "This sheet counts" in text_of(
            staff.get(f"{site.root}/instructor/papers/page?scan={rivals[0].id}")
        )
        post(staff, site, f"papers/page?scan={min(rivals, key=lambda each: each.place).id}", action="choose")
        paper = record.papers.first(student_id=ANN).id
        post(staff, site, f"papers/page?scan={loose.id}", action="place", paper=paper, number=1)
        assert marks() == [PENDING, 4, PENDING]  # and so may the one that was refused
        refused = record.scanned_pages.first(state=PageState.REFUSED)
        post(staff, site, f"papers/page?scan={refused.id}", action="aside")
    assert marks() == [PENDING, 4, MISSING]
    right = right_texts(ANN)
    answer("chain/total/1", right["chain/total/1"])
    scan(first)  # the page is scanned again, and this time its code is read
    assert "2 in dispute" in run("scan", "hall") and marks()[0] == PENDING


def test_an_anonymous_paper_reaches_its_student_and_a_wrong_match_is_undone(sit, run):
    sit("anonymous")
    api.generate("course.toml")
    written = right_texts("C001")
    scan(*pages("C001", 1, ANN), *pages("C002", 2, BOB, last=""))
    assert marks() == [4, PENDING, PENDING]  # the second number is one digit from the third
    assert api.key("hall", ANN) == api.key("hall", "C001") and waiting() == ["number"]
    paper = answer("number", CAT).paper
    assert marks() == [4, MISSING, 3]
    with ServedCourse() as site:
        staff = site.client(INSTRUCTOR)
        post(staff, site, f"paper?paper={paper}", action="undo")
        assert marks() == [4, PENDING, PENDING]
        post(staff, site, f"paper?paper={paper}", action="match", whose="Synthetic Two")
        assert "match was undone" in text_of(staff.get(f"{site.root}/instructor/student?student={CAT}"))
    run("gradebook", "course.toml", "--to", "csv", "--out", "term.csv")
    rows = csv.DictReader(Path("term.csv").read_text("utf-8-sig").splitlines())
    assert [row["score"] for row in rows] == ["100", "75", "0"]
    api.regrade("hall", "results")
    typed = json.loads(Path("results/results.json").read_text())["students"][0]["items"][0]["steps"][0]
    assert (typed["typed"], typed["verdict"]) == (written["chain/total/1"], "correct")
    feedback = Path(f"results/feedback/{ANN}.html").read_text("utf-8")
    assert str(api.key("hall", ANN)[0]["params"]["a"]) in feedback

    scan(*pages("C003", 3, ANN))  # a second paper claims the first student
    assert marks()[0] == PENDING and waiting() == ["number"] * 2
    answer("number", variant="C001")
    with pytest.raises(api.InputError, match="has the paper C001 #1 already"):
        answer("number")
    answer("number", CAT)
    assert marks() == [4, 3, 4]


def test_lettered_variants_are_marked_once_they_have_a_roster(sit, run):
    sit("letters")
    scanned = scan(*pages("A", 1, ANN), *pages("A", 3, BOB + "9"))
    assert {each["student"] for each in scanned.account.as_json()["boxes"]} == {"A"}
    assert "has no roster" in run("scan", "hall")
    assert "keeps its variants" in run("exam", "final.toml", "--out", "hall", "--roster", "roster.csv")
    api.generate("course.toml")
    scan()
    answer("number", BOB)
    assert marks() == [4, 4, MISSING]
    api.unenrol("course.toml", BOB)
    api.regrade("hall", "results")
    assert marks() == [4, MISSING]


def test_a_restore_keeps_what_was_confirmed_and_brings_back_the_scans(sit):
    sit("named")
    scan(*pages(ANN, **slipped(ANN)))
    api.backup("hall", "saved.zip")
    answer("chain/total/1")
    shutil.rmtree("hall/private/scans")
    api.restore("saved.zip", "hall")
    assert marks()[0] == 3
    printed = api.print_release("hall", "scans", separate=True)
    assert [each.name for each in printed.files] == [f"{ANN}.pdf"]
    assert len(page_texts(printed.files[0])) == len(pages(ANN))
    with pytest.raises(api.InputError, match="cannot be replaced"):
        api.generate("final.toml", "roster.csv", "hall", replace=True)


def test_staff_share_the_review_within_their_roles_and_students_get_their_own_pages(sit):
    sit("named")
    api.generate("course.toml")
    scan(*pages(ANN, total="1"), *pages(BOB, total="2"))
    with ServedCourse() as site, reviewer("hall") as person:
        staff, helper, ann, cat = map(site.client, (INSTRUCTOR, HELPER, ANN, CAT))
        review, own_page = f"{site.root}/instructor/review", f"{site.root}/results/page/1"
        assert "The sum" not in ann.get(f"{site.root}/").text
        [theirs], [other] = (each.post(review, json={}).json["cards"] for each in (helper, staff))
        assert (theirs["text"], other["text"]) == ("2", "1")
        assert helper.get(theirs["picture"]).mimetype == "image/jpeg"
        assert helper.get(other["picture"]).status_code == ann.get(other["page"]).status_code + 1 == 404
        assert helper.post(review, json={"answer": other}).status_code == 404
        assert ANN not in helper.get(f"{site.root}/instructor/papers").text
        helper.post(review, json={"answer": theirs})
        assert "Someone else" in staff.post(review, json={"answer": theirs | {"text": "3"}}).json["problem"]
        staff.post(review, json={"answer": other})
        [event] = [each for each in person.record.events(BOB) if each.kind == "box_confirmed"]
        assert (event.actor_id, event.details["text"]) == (HELPER, "2")

        assert ann.get(own_page).status_code == 403
        api.publish("hall")
        assert own_page in ann.get(f"{site.root}/results").text and ann.get(own_page).mimetype == "image/jpeg"
        assert cat.get(own_page).status_code == 404
        appeal = {"part": "chain/total", "text": "Look again"}
        assert ann.post(f"{site.root}/appeals", data=appeal).status_code == 303
        assert f"paper?paper={other['paper']}" in staff.get(f"{site.root}/instructor/appeals").text
        assert "has your paper" in ann.get(f"{site.root}/").text

        address, right = post(helper, site, "papers", whose=CAT), right_texts(CAT)  # with no scanner
        while cards := helper.post(address, json={}).json["cards"]:
            typed = cards[0] | {"text": right[cards[0]["name"]] if "chain" in cards[0]["name"] else ""}
            assert "problem" not in helper.post(address, json={"answer": typed}).json
    assert marks()[2] == 3


def test_an_override_waits_while_its_paper_is_in_doubt(sit):
    sit("anonymous")
    scan(*pages("C001", 1, ANN, last=""))
    api.override("hall", ANN, "50%", "The working shows it", item="chain", step="last")
    assert marks()[0] == 3.5
    scan(*pages("C002", 2, ANN, last=""))
    paper = answer("number", variant="C002").paper
    assert marks()[0] == 3  # it was given for the other paper
    with reviewer("hall") as person:
        undo_match(person.record, paper)
    answer("number", variant="C001")
    assert marks()[0] == 3.5


def test_a_student_who_leaves_keeps_their_paper(sit):
    sit("anonymous")
    api.generate("course.toml")
    scan(*pages("C001", 1, ANN))
    api.unenrol("course.toml", ANN)
    assert [each.student_id for each in scan().account.papers] == [ANN] and marks() == [MISSING] * 2


def test_a_missing_page_with_no_box_is_listed_and_holds_nobody_up(sit, run):
    sit("named")
    layout, stack = layout_of(ANN), pages(ANN)
    longer = replace(layout, pages=layout.pages + 1)
    Path("hall", LAYOUTS, f"{longer.id}.json").write_text(longer.text)
    scan(*(each | {"layout": longer.id} for each in stack))
    told = run("scan", "hall")
    assert f"nothing to mark: page {longer.pages} of {ANN}" in told and "Nothing to review" in told
    assert marks()[0] == 4


def test_scan_fails_only_if_no_file_could_be_read(sit):
    sit("named")
    Path("bad.json").write_text('["", "unreadable"]')
    scan(*pages(ANN))
    for files, status in ((["bad.json"], 2), (["bad.json", "stack-0.json"], 0)):
        result = CliRunner().invoke(main, ["scan", "hall", *files, "--json", "--jobs", "1"])
        assert result.exit_code == status and "Refused: bad.json" in result.stderr
        assert {each["student"] for each in json.loads(result.stdout)["boxes"]} == {ANN}


def test_nobody_is_missing_until_a_refused_file_has_come_whole(sit, run):
    sit("named")
    scan(*pages(ANN))
    with reviewer("hall") as person:
        refuse_too_large(person.record, "stack-1.json")
    assert marks() == [4, PENDING, PENDING]
    assert f"pending work is marked: {BOB}, {CAT}" in run("publish", "hall")
    scan(*pages(BOB))
    assert marks() == [4, 4, MISSING]


def test_sheets_that_were_open_as_homework_do_not_become_an_exam(sit):
    sit("named")
    listed = '[[release]]\nassignment = "final.toml"\non_paper = false\n'
    Path("course.toml").write_text(f'roster = "roster.csv"\n{listed}')
    api.generate("course.toml")
    with pytest.raises(api.InputError, match="was set as homework"):
        api.exam("final.toml", "final", roster="roster.csv")


@pytest.mark.parametrize(
    ("title", "keys"),
    [
        ("Τελική εξέταση", ""),
        ("Egzamin", ""),
        ("Second try", 'resit_of = "hall"'),
        ("Part two", 'category = "written"'),
        ("Big test", "on_paper = true"),
    ],
)
def test_an_exam_that_is_listed_before_it_is_made_is_not_set_as_homework(sit, title, keys):
    sit("named")
    Path("next.toml").write_text(f'title = "{title}"\n[[exercise]]\nid = "vectors"\n', encoding="utf-8")
    first = '[category.written]\nweight = 1\n[[release]]\npath = "hall"\ncategory = "written"\n'
    Path("course.toml").write_text(
        f'roster = "roster.csv"\n{first}[[release]]\nassignment = "next.toml"\n{keys}'
    )
    [note] = api.generate("course.toml", jobs=1).notes
    assert "stepmark exam next.toml --roster roster.csv --out next" in note and not Path("next").exists()


def test_a_resit_is_only_for_its_own_roster_and_says_what_it_waits_for(sit, run):
    sit("named")
    scan(*pages(ANN), *pages(BOB, last=""))
    Path("hall").rename("first")  # since `scan` reads into hall
    Path("again.toml").write_text(Path("final.toml").read_text().replace("Final", "Again"))
    Path("again.csv").write_text(f"student_id\n{BOB}\n{CAT}\n")
    api.exam("again.toml", "hall", roster="again.csv", duplex=False, jobs=1)
    listed = '[[release]]\npath = "first"\n[[release]]\npath = "hall"\nresit_of = "first"\n'
    Path("course.toml").write_text(f'roster = "roster.csv"\nmissing = "zero"\n{listed}')
    assert not api.generate("course.toml", jobs=1).added

    def grades():
        told = run("gradebook", "course.toml", "--to", "registry", "--out", "term.csv", "--jobs", 1)
        return told, [
            row["grade"] for row in csv.DictReader(Path("term.csv").read_text("utf-8-sig").splitlines())
        ]

    assert grades()[1] == ["100", "75", "0"]
    scan(*pages(CAT), "no_code")
    told, given = grades()
    assert given == ["100", "", "100"] and f"Pending in Again: {BOB}." in told
    assert "Again: Scans to place or set aside, on the page Papers: stack-1.json (" in told
    assert "stepmark serve course.toml" in run("scan", "hall")


@pytest.mark.parametrize("show", ["deadline", "submission"])
def test_an_exam_shows_nothing_until_it_is_published_and_no_sheet_that_was_on_no_paper(sit, run, show):
    sit("anonymous")
    Path("final.toml").write_text(Path("final.toml").read_text().replace('"published"', f'"{show}"'))
    api.generate("final.toml", "roster.csv", "hall", jobs=1)
    scan(*pages("C001", 1, ANN))

    def shown(student):
        with class_record("hall") as (record, _people):
            access = access_of(record, student, now())
            practised = OpenQuestions(record, []).own_exercises(now())
            return [access.shows_sheet, access.shows_results, access.shows_solutions, bool(practised)]

    assert shown(ANN) == shown(BOB) == [False] * 4  # long after its `due`
    assert "give the student a resit" in run("extend", "hall", BOB, "--days", 3, status=2)
    assert f"No paper from: {BOB}, {CAT}. For a resit" in run("publish", "hall")
    assert (shown(ANN), shown(BOB)) == ([True] * 4, [False, True, False, True])
    assert f"{BOB} has no paper yet" in run("key", "hall", BOB, status=2)
    assert "has no paper yet" in run("print", "hall", "keys", "--student", BOB, status=2)
    assert {each.stem for each in Path("hall/private/solutions").iterdir()} == {"C001", "C002", "C003"}

    with class_record("hall") as (record, people):
        raise_appeal(record, people.require(ANN), "chain", "last", "Please look again.", now())
    told = run("gradebook", "hall", "--to", "csv", "--out", "marks.csv", "--jobs", 1)
    assert f"An appeal waits for a reply, so the mark may change: {ANN}." in told


def test_another_releases_stack_is_refused_by_name_and_holds_nobody_up(sit):
    sit("named")
    other = api.generate("final.toml", "roster.csv", "midterm", jobs=1).release.id
    with pytest.raises(api.InputError, match="belong to the release 'midterm'"):
        scan(f"other_release {other}", "no_code")
    assert marks() == [MISSING] * 3


def test_only_a_number_that_one_slip_could_give_needs_a_person(sit):
    sit("anonymous")
    with Path("roster.csv").open("a") as roster:
        roster.write("72041,Synthetic Four,a\n")  # the first student's last digit, moved to the front
    api.generate("course.toml", jobs=1)
    scan(*pages("C001", 1, ANN))
    assert marks()[0] == 4 and find_student([Student("00639")], "639").id == "00639"


def test_a_resit_counts_only_where_it_is_better(sit, run):
    sit("named")
    scan(*pages(ANN), *pages(BOB, last=""))
    Path("again.csv").write_text(f"student_id,score\n{BOB},9\n")
    with Path("course.toml").open("a") as course:
        course.write('[[outside]]\ntitle = "Resit"\ntable = "again.csv"\nout_of = 10\nresit_of = "hall"\n')
    api.generate("course.toml")
    told = run("gradebook", "course.toml", "--to", "csv", "--out", "term.csv")
    rows = csv.DictReader(Path("term.csv").read_text("utf-8-sig").splitlines())
    assert [row["score"] for row in rows] == ["100", "90", "0"] and "Missing from Resit" not in told


def test_without_the_extra_both_interfaces_say_how_to_install_it(sit, monkeypatch):
    sit("named")
    api.generate("course.toml")
    monkeypatch.setattr("stepmark.paper.extra.MODULES", ["not_installed"])
    result = CliRunner().invoke(main, ["scan", "hall"])
    with ServedCourse() as site:
        shown = text_of(site.client(INSTRUCTOR).get(f"{site.root}/instructor/papers"))
    assert result.exit_code == 2 and "Type in a paper" in shown
    assert all('pip install ".[scan]"' in each for each in (result.stderr, shown))


def test_who_has_no_work_gets_a_paper_that_another_only_looks_ahead_to(sit):
    sit("named")
    scan(*pages(ANN, total="1"), *pages(BOB, total="2"))
    with reviewer("hall") as person:
        first, second, third = (
            replace(person, record=person.record.acting_as(Actor(Role.ASSISTANT, name))) for name in "abc"
        )
        on_screen, ahead = first.cards()
        assert second.cards() == [ahead]
        assert (first.cards(), second.cards(), third.cards()) == ([on_screen], [ahead], [])


def test_a_heic_photo_is_refused_until_it_comes_as_a_jpeg(sit, run):
    sit("named")
    Path("photos").mkdir()
    Path("photos/IMG_1.HEIC").write_text('["", "unreadable"]')
    Path("photos/IMG_2.jpg").write_text(json.dumps(["", *pages(ANN)]))
    Path("photos/other phone").mkdir()
    Path("photos/other phone/IMG_1.jpg").write_text('["", "blank"]')
    assert "Convert it to JPEG" in run("scan", "hall", "photos", "--jobs", 1)
    assert marks() == [4, PENDING, PENDING]
    Path("photos/IMG_1.jpeg").write_text(json.dumps(["", *pages(BOB)]))
    for _time in range(2):
        assert "HEIC" not in run("scan", "hall", "photos", "--jobs", 1)
        assert marks() == [4, 4, MISSING]


def test_key_knows_the_variant_on_an_anonymous_paper(sit):
    sit("anonymous")
    scan(*pages("C002", 2, ANN))
    assert api.key("hall", "c002") == api.key("hall", ANN) != api.key("hall", "C001")


def test_one_students_number_that_is_anothers_id_names_nobody():
    one, other = (
        Student("1001", columns={"ID number": "2002"}),
        Student("2002", columns={"ID number": "3003"}),
    )
    assert [find_student([one, other], each) for each in ("1001", "3003")] == [one, other]
    with pytest.raises(api.InputError, match="the id of 2002 and the student number of 1001"):
        find_student([one, other], "2002")
