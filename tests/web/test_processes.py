"""The real command, on loopback."""

import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from browsing import work
from processes import RemoteStudent, server_process, wait_until

from stepmark import api
from stepmark.course.store.entries import now

INNER = "vectors/inner"


def test_two_servers_share_one_attempt_limit(classroom, database):
    room = classroom("attempts = 3")
    with server_process(room.folder) as (_, first), server_process(room.folder) as (_, second):
        for who in room.served.students:
            student = RemoteStudent(room.link(who), first)
            student.post("/draft", {INNER: "4321"}, second)
            assert "Read as 4321." in student.send("GET", "/")[1]
            with ThreadPoolExecutor(16) as pool:
                texts = [{INNER: str(number)} for number in range(16)]
                replies = list(pool.map(student.post, ["/submissions"] * 16, texts, [first, second] * 8))
            assert sorted(status for status, _reply in replies) == [201] * 3 + [409] * 13
            receipts = {reply["receipt"] for status, reply in replies if status == 201}
            assert receipts == {each.receipt for each in room.record.submissions(who)}


def test_a_server_hands_in_abandoned_quizzes_and_keeps_links_out_of_its_log(classroom):
    room = classroom("minutes = 5")
    room.set_time(now() - timedelta(minutes=6))
    client = room.client("00417")
    client.post(f"{room.root}/start")
    client.post(f"{room.root}/draft", json=work({INNER: "4321"}))
    with server_process(room.folder, stderr=subprocess.STDOUT) as (process, port):
        RemoteStudent(room.link("00418"), port)
        give_up = time.monotonic() + 60
        while not room.record.submissions() and time.monotonic() < give_up:
            time.sleep(0.05)
        if is_killed := sys.platform == "win32":  # where a terminated process finishes nothing
            wait_until(room.record.markings.read)
        process.terminate()
        output = process.communicate(timeout=60)[0]
    assert ["inner = 4321" in each.text for each in room.record.submissions()] == [True]
    assert len(room.record.markings.read()) == 1
    assert "Traceback" not in output and room.tokens["00418"] not in output
    assert process.returncode == 0 or is_killed


def test_what_stops_a_server_from_starting(release, run):
    assert "is not a release" in run("serve", release.parent, status=2)
    assert "same release" in run("serve", release, release, status=2)
    assert "https://" in run("serve", "--url", "marks.test", status=2)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another with --port" in run("serve", "--port", taken.getsockname()[1], status=2)
    with pytest.raises(api.InputError, match="no such address"):
        api.serve(port=70_000)
