"""What happens elsewhere while a student's sheet is open, and what their pages say of it."""

from datetime import timedelta

import pytest
from browsing import fill_in, work
from playwright.sync_api import expect

from stepmark import api
from stepmark.course.store.entries import now

VECTORS = '[[exercise]]\nid = "vectors"\nsizes = { n = 3 }\n'
TWO_STEPS = VECTORS + 'steps = ["inner", "outer"]\n'
INNER, OUTER = (f'[data-field="vectors/{step}"]' for step in ("inner", "outer"))


def send_now(page):
    """Without waiting for the pause in typing."""
    with page.expect_response("**/draft*"):
        page.evaluate("dispatchEvent(new Event('online'))")


def label(page, step):
    return page.locator(f"{step} > p").first.text_content()


def hand_in_elsewhere(room, texts):
    return room.client("00417").post(f"{room.root}/submissions", json=work(texts)).json["receipt"]


@pytest.mark.parametrize("warning", ["It loses 10% of its mark", "This is your last attempt"])
def test_a_warning_that_arose_after_the_page_was_opened(classroom, visit, warning):
    due = now() + timedelta(days=1)
    rules = f'due = "{due:%Y-%m-%d %H:%M}+00:00"\nlate = {{ penalty = 0.1 }}\nattempts = 2'
    room = classroom(rules, TWO_STEPS)
    page, key = visit(room.app, room.link("00417")), room.key("00417")
    fill_in(page, key)
    expect(page.locator(".entry[data-state=read]")).to_have_count(2)
    if "last" in warning:
        texts = page.evaluate("Stepmark.entries().map((entry) => [entry.field, entry.text])")
        hand_in_elsewhere(room, dict(texts))
        page.route("**/draft*", lambda route: route.abort())  # or the next save would bring the warning
        fill_in(page, {"vectors/inner": "9876"})
    else:
        room.set_time(due + timedelta(hours=1))
    before = room.record.submissions()
    page.click("#hand-in")
    expect(page.locator("dialog[open]")).to_contain_text(warning)
    assert room.record.submissions() == before
    page.click("dialog [value=yes]")
    page.wait_for_url("**/submissions/*")
    assert len(room.record.submissions()) == len(before) + 1


@pytest.mark.parametrize("is_closed", [False, True], ids=["left open", "closed and opened again"])
def test_answers_that_missed_the_end_of_a_quiz(classroom, visit, is_closed):
    room = classroom("minutes = 10", TWO_STEPS)
    page = visit(room.app, room.link("00417"))
    page.clock.install()
    page.get_by_role("button", name="Start the quiz").click()
    key, arrived, missed = room.key("00417"), label(page, INNER), label(page, OUTER)
    fill_in(page, {"vectors/inner": key["vectors/inner"]})
    expect(page.locator("#saving")).to_have_text("Saved")
    page.context.route("**/draft*", lambda route: route.abort())
    fill_in(page, {"vectors/outer": key["vectors/outer"]})
    room.set_time(room.record.events("00417")[-1].time + timedelta(minutes=11))
    page.clock.fast_forward("11:00")
    expect(page.get_by_role("alert")).to_contain_text("Steps that have not reached the server: 1")
    if is_closed:
        page.on("dialog", lambda leaving: leaving.accept())
        page.goto("/")
    page.context.unroute("**/draft*")
    if is_closed:
        page.goto(f"{room.root}/")
    else:
        page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.locator("#missed")).to_contain_text(missed)
    expect(page.locator("#missed")).not_to_contain_text(arrived)
    page.reload()
    [told] = [each.text for each in room.record.events("00417") if each.kind == "answers_missed"]
    assert "vectors outer" in told and "inner" not in told
    staff = visit(room.app, room.link("instructor"))
    expect(staff.locator("tr", has_text="00417")).to_contain_text("Answers came too late")
    staff.get_by_role("link", name="00417").click()
    staff.wait_for_url("**/student?*")
    expect(staff.locator("main")).to_contain_text("Answers came too late")
    assert api.current_results(room.folder).students[0].score == 0.5

    api.extend(room.folder, "00417", extra_minutes=5)
    page.reload()
    expect(page.locator("#saving")).to_have_text("Saved")
    expect(page.locator(f"{OUTER} .reading")).to_contain_text("Read as")
    assert not page.locator("#missed").count()


@pytest.mark.parametrize("is_offline", [False, True], ids=["edited last", "edited first, offline"])
def test_corrections_to_one_matrix_from_two_devices(classroom, visit, is_offline):
    room = classroom("", TWO_STEPS)
    older = visit(room.app, room.link("00417"))
    fill_in(older, {"vectors/outer": "[1 2 3; 4 5 6; 7 8 9]"})
    send_now(older)
    phone = visit(room.app, room.link("00417"))
    older.context.set_offline(is_offline)
    edits = [(phone, 0, "10"), (older, 8, "90")]
    for page, at, text in reversed(edits) if is_offline else edits:
        page.locator(f"{OUTER} .cells input").nth(at).fill(text)
        if page is phone:
            send_now(phone)
    older.context.set_offline(False)
    send_now(older)
    expect(older.locator(f"{OUTER} .reading")).to_contain_text("Read as [10 2 3; 4 5 6; 7 8 90].")
    expect(older.locator(OUTER)).to_contain_text("another tab")
    phone.reload()
    expect(phone.locator(f"{OUTER} .reading")).to_have_text("Read as [10 2 3; 4 5 6; 7 8 90].")


def test_a_lost_reply_is_not_taken_for_another_device(classroom, visit):
    room = classroom("", TWO_STEPS)
    page = visit(room.app, room.link("00417"))
    page.route("**/draft*", lambda route: (route.fetch(), route.abort()), times=1)
    fill_in(page, {"vectors/inner": "5"})
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.locator(f"{INNER} .cells input").fill("")
    send_now(page)
    expect(page.locator("#saving")).to_have_text("Saved, but not handed in")
    expect(page.locator(INNER)).not_to_contain_text("another tab")
    page.reload()
    expect(page.locator(f"{INNER} .cells input")).to_have_value("")


def test_a_withdrawn_submission_is_not_shown_as_handed_in(classroom, visit):
    room = classroom("", TWO_STEPS)
    receipt = hand_in_elsewhere(room, {"vectors/inner": "1"})
    api.withdraw(room.folder, "00417", receipt, reason="Sent by mistake")
    api.publish(room.folder)
    page = visit(room.app, room.link("00417"))
    for path in ("", f"submissions/{receipt}", "results"):
        page.goto(f"{room.root}/{path}")
        expect(page.locator(".notice.bad")).to_contain_text("has withdrawn")
        assert not page.locator(".notice.good").count()
    staff = visit(room.app, room.link("instructor"))
    expect(staff.locator("main")).to_contain_text(f"0 / {len(room.served.students)}")
    expect(staff.locator("tr", has_text="00417")).to_contain_text("Withdrawn")


def test_an_appeal_is_named_as_on_the_sheet_and_answered_beside_the_mark(classroom, visit):
    room = classroom("", TWO_STEPS)
    hand_in_elsewhere(room, {"vectors/inner": "12345"})
    page = visit(room.app, room.link("00417"))
    named = label(page, INNER)
    api.publish(room.folder)
    page.goto(f"{room.root}/appeals")
    assert not [each for each in page.locator("option").all_inner_texts() if each.startswith("inner")]
    assert "(vectors)" not in page.locator("optgroup").get_attribute("label")
    page.select_option("#part", "vectors/inner")
    page.fill("#text", "Look again.")
    page.get_by_role("button", name="Send the appeal").click()
    expect(page.locator(".appeal h3")).to_contain_text(named)
    assert not page.locator("code.name").count()

    [appeal] = api.appeals(room.folder)
    api.answer_appeal(room.folder, appeal.id, "Half of it is right.", "50%")
    page.reload()
    expect(page.locator(".appeal")).to_contain_text("0.25 / 0.5")
    page.goto(f"{room.root}/")
    page.get_by_role("link", name="Replies to your appeals: 1").click()
    page.goto(f"{room.root}/results")
    expect(page.locator(".step", has_text="Look again.")).to_contain_text("Half of it is right.")


def test_a_new_sheet_and_a_dropped_item_are_explained(classroom, visit):
    room = classroom("", VECTORS + '[[exercise]]\nid = "schema"\n')
    hand_in_elsewhere(room, {"vectors/inner": "1"})
    api.redraw(room.folder, "00417", set_aside_work=True)
    api.drop(room.folder, "schema")
    page = visit(room.app, room.link("00417"))
    expect(page.locator("main")).to_contain_text("Work on your earlier sheet does not count")
    expect(page.locator("section").last).to_contain_text("has withdrawn this exercise")
    page.click("#hand-in")
    assert page.locator(".blanks h3").count() == 1
    room.client("00417").post(f"{room.root}/submissions", json=work({"vectors/inner": "1"}, sheet=2))
    api.publish(room.folder)
    page.goto(f"{room.root}/results")
    expect(page.locator("section").last).to_contain_text("has withdrawn this exercise")
