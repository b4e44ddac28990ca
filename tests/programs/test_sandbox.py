"""Each program here is bounded by itself, so that a broken sandbox fails a test and harms nothing."""

import os
import socket
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import stepmark.support
from stepmark.support.sandbox import calls
from stepmark.support.sandbox.bubblewrap import NoSandbox
from stepmark.support.sandbox.calls import Failure, Stop, call

pytestmark = pytest.mark.usefixtures("sandbox")


@pytest.fixture
def short_limits(monkeypatch):
    monkeypatch.setattr(calls, "LIMITS", replace(calls.LIMITS, call_seconds=0.05, sleep_seconds=0.1))


def attempts(*statements):
    """What each gives, in one sandbox."""
    source = "import os, socket, threading\ndef solve(do):\n"
    source += "    exec(do, scope := dict(globals()))\n    return scope.get('found')"
    return call(source, "solve", [{"do": each} for each in statements]).each


def errors(replies):
    return [each.message.partition(":")[0] if isinstance(each, Failure) else each for each in replies]


def test_a_program_sees_no_file_setting_or_package_of_ours(tmp_path, monkeypatch):
    (key := tmp_path / "key.json").write_text("the key")
    monkeypatch.setenv("STEPMARK_TEST_SECRET", "the secret")
    with key.open() as held:
        os.set_inheritable(held.fileno(), True)
        replies = attempts(
            f"found = open({str(key)!r}).read()",
            f"found = open({stepmark.support.__file__!r}).read()",
            f"found = open('/proc/{os.getpid()}/environ').read()",
            "import stepmark",
            "import jinja2",
            "found = 'STEPMARK_TEST_SECRET' in os.environ",
            f"found = any(os.path.exists(n) and os.stat(n).st_ino == {key.stat().st_ino} for n in range(64))",
            "found = os.getpid()",
        )
    assert errors(replies) == ["FileNotFoundError"] * 3 + ["ModuleNotFoundError"] * 2 + [False, False, 1]


def test_a_program_writes_only_in_a_small_folder_that_nobody_else_sees(tmp_path):
    outside = [tmp_path / "written", Path(os.__file__).with_name("written-by-a-test")]
    write = "os.makedirs(os.path.dirname({0!r}), exist_ok=True); open({0!r}, 'w').write('x')"
    replies = attempts(
        *(write.format(str(each)) for each in outside),
        "open('/written', 'w')",
        "open('note', 'w').write('x'); found = open('note').read()",
        "for n in range(20): open(f'big{n}', 'wb', 0).write(bytes(10**6))",
    )
    assert not any(each.exists() for each in outside)
    assert errors(replies)[1:] == ["OSError", "OSError", "x", "OSError"]
    assert attempts("found = os.path.exists('note')") == [False]


def test_a_program_cannot_reach_a_listener():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert errors(attempts(f"socket.create_connection({listener.getsockname()!r}, 1)")) == [
            "PermissionError"
        ]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_program_starts_no_process_or_thread():
    replies = attempts(
        "for n in range(500):\n    if os.fork() == 0: os._exit(0)\n    os.wait()",
        f"os.posix_spawn({os.path.realpath(sys.executable)!r}, ['python', '-V'], {{}})",
        "threading.Thread(target=int).start()",
    )
    assert errors(replies) == ["PermissionError", "PermissionError", "RuntimeError"]


def test_memory_is_limited_and_the_limit_cannot_be_lifted():
    replies = attempts(
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
        "os.memfd_create('more')",
        "found = len([bytes(10**8) for n in range(10)])",
        "found = len(bytes(10**8))",
    )
    assert errors(replies[:2]) == ["ValueError", "PermissionError"]
    assert replies[2:] == [Failure(Stop.MEMORY, 3), 10**8]


@pytest.mark.parametrize(
    ("body", "stop", "line"),
    [
        ("for n in range(10**8): pass", Stop.TIME, 3),
        ("sum(range(10**9))", Stop.TIME, None),
        (
            "signal.signal(signal.SIGPROF, signal.SIG_IGN); [0 for n in range(10**9) if n < 0]",
            Stop.TIME,
            None,
        ),
        ("time.sleep(20)", Stop.WAITING, 3),
        ("signal.signal(signal.SIGALRM, signal.SIG_IGN); time.sleep(20)", Stop.WAITING, None),
        ("for n in range(10**4): print('x' * 10**4)", Stop.OUTPUT, 3),
        ("for n in range(10**4): os.write(1, bytes(10**4))", Stop.OUTPUT, None),
        ("return 'x' * 3 * 10**6", Stop.OUTPUT, None),
        ("os._exit(0)", Stop.ENDED, None),
    ],
)
def test_a_program_that_does_not_return_is_stopped(short_limits, body, stop, line):
    source = f"import os, signal, time\ndef solve():\n    {body}"
    assert call(source, "solve", [{}] * 2).each[0] == Failure(stop, line)


@pytest.mark.parametrize(
    "trial", ["for n in range(10**8): pass", "for n in range(10**4): print('x' * 10**4)"]
)
def test_a_function_below_a_long_trial_is_the_one_that_is_called(short_limits, trial):
    source = (
        f"def solve(): return 0\n{trial}\nimport math\nTWO = 2\n{trial}\ndef solve(): return math.floor(TWO)"
    )
    replies = call(source, "solve", [{}])
    assert replies.each == [2] and replies.skipped.line == 2


def test_time_off_the_processor_is_not_held_against_a_program(short_limits, monkeypatch):
    """The test stops the process for longer than either limit, as a busy machine would."""
    look, looks = calls._Watch._look, []

    def while_stopped(watch):
        pid = calls.json.loads(watch.info)["child-pid"]
        looks.append(pid)
        os.kill(pid, calls.signal.SIGSTOP if len(looks) < 10 else calls.signal.SIGCONT)
        return look(watch) if len(looks) <= 10 else None

    monkeypatch.setattr(calls._Watch, "_look", while_stopped)
    source = "import signal\ndef solve():\n    signal.sigwait([signal.SIGCONT])\n    return 1\n"
    source += "signal.pthread_sigmask(0, [signal.SIGCONT])"
    assert call(source, "solve", [{}]).each == [1]
    assert len(looks) >= 10


def test_the_wall_clock_blames_the_computer_and_not_the_program(monkeypatch):
    monkeypatch.setattr(calls, "LIMITS", replace(calls.LIMITS, wall_seconds=0))
    with pytest.raises(NoSandbox, match="too busy"):
        call("def solve(): return 1", "solve", [{}])


@pytest.mark.parametrize(
    "forged", [b"[" * 10**5, b"7", b'{"stop": 1, "line": "x"}', b'{"value": 1, \xff}'], ids=len
)
def test_what_a_program_writes_to_the_channel_harms_only_itself(forged):
    source = "import os\ndef solve():\n  for n in range(3, 64):\n"
    source += f"    try: os.write(n, {forged + bytes([10])!r})\n    except OSError: pass"
    assert call(source, "solve", [{}]).each == [Failure(Stop.ENDED)]


def test_the_same_program_does_the_same_on_every_run():
    statement = "import random; found = [random.random(), hash('a')]"
    assert attempts(statement) == attempts(statement)


def test_nothing_is_run_where_bubblewrap_is_missing_or_fails(tmp_path, monkeypatch):
    source = f"open({str(tmp_path / 'ran')!r}, 'w')"
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NoSandbox, match="not installed"):
        call(source, "solve", [])
    (tmp_path / "bwrap").write_text(
        "#!/bin/sh\necho 'bwrap: No permissions to create a namespace' >&2; exit 1\n"
    )
    (tmp_path / "bwrap").chmod(0o755)
    with pytest.raises(NoSandbox, match="No permissions"):
        call(source, "solve", [])
    assert not (tmp_path / "ran").exists()


def test_a_python_built_for_older_systems_has_a_sandbox(monkeypatch):
    monkeypatch.delattr(os, "memfd_create", raising=False)  # as in conda's
    assert attempts("found = 7") == [7]
