def test_a_link_is_exchanged_for_a_cookie(classroom, database):
    room = classroom()
    assert "Week 3" in room.client("00417").get("/").text
    assert "Week 3" not in room.client().get("/").text


def test_in_a_browser(classroom, visit):
    from browsing import assert_accessible

    room = classroom()
    assert_accessible(visit(room.app, room.link("instructor")))
