"""Calling a program's function on some inputs, and watching it from outside.

A program is judged by the processor time that it uses and by how long it sleeps. Neither grows when the
computer is busy. The wall clock only gives up on the computer, and then the program is not blamed.
"""

import json
import os
import platform
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, field
from enum import StrEnum, auto
from pathlib import Path
from typing import Any

from .bubblewrap import FOLDER_BYTES, NoSandbox, command, numpy_folder
from .system_calls import seccomp_filter

MEMORY_BYTES = 512 * 2**20
MOST_REPLY_BYTES = 2_000_000
LONGEST_MESSAGE = 300
LOOK_EVERY = 0.05  # seconds


def _resources() -> dict[str, int]:
    return {
        "RLIMIT_AS": MEMORY_BYTES,
        "RLIMIT_CPU": 30,
        "RLIMIT_FSIZE": FOLDER_BYTES,
        "RLIMIT_NOFILE": 64,
        "RLIMIT_SIGPENDING": 64,
        "RLIMIT_CORE": 0,
    }


@dataclass(frozen=True)
class Limits:
    call_seconds: float = 1  # of processor time
    sleep_seconds: float = 5  # in all
    wall_seconds: float = 300
    printed: int = 1_000_000  # characters in a call
    stops_in_a_row: int = 3  # by a limit, after which the other calls are not made
    resources: Mapping[str, int] = field(default_factory=_resources)


LIMITS = Limits()


class Stop(StrEnum):
    ERROR = auto()
    UNDEFINED = auto()  # the function is not there
    TIME = auto()
    WAITING = auto()
    MEMORY = auto()
    OUTPUT = auto()
    ENDED = auto()  # the process did, without a reply


@dataclass(frozen=True)
class Failure:
    stop: Stop
    line: int | None = None
    message: str = ""


@dataclass(frozen=True)
class Replies:
    each: list[Any]  # per call, what it returned or a Failure
    unloaded: Failure | None = None  # why no call was made
    skipped: Failure | None = None  # the first statement outside the function that failed


def call(source: str, function: str, calls: Sequence[Mapping[str, Any]]) -> Replies:
    """Raises NoSandbox, and runs nothing, if the program cannot be shut in."""
    try:
        lines, stop = _run({"source": source, "function": function, "calls": calls})
    except OSError as error:
        raise NoSandbox(f"the sandbox could not be started: {error.strerror}") from None
    loaded, *replies = [_reply(line) for line in lines[: 1 + len(calls)]] or [Failure(stop or Stop.ENDED)]
    if isinstance(loaded, Failure):
        return Replies([loaded] * len(calls), unloaded=loaded)
    last = replies[-1] if replies else None
    is_given_up = isinstance(last, Failure) and last.stop is not Stop.ERROR and stop in (None, last.stop)
    rest = last if is_given_up else Failure(stop or Stop.ENDED)
    return Replies(
        replies + [rest] * (len(calls) - len(replies)), skipped=_failure(loaded) if loaded else None
    )


def why_no_sandbox() -> str | None:
    try:
        call("", "", [])
    except NoSandbox as error:
        return error.cause
    return None


def _reply(line: bytes) -> Any:
    try:
        reply = json.loads(line)
        return reply["value"] if "value" in reply else _failure(reply)
    except (ValueError, TypeError, RecursionError):
        return Failure(Stop.ENDED)


def _failure(reply: Any) -> Failure:
    try:
        line, message = reply.get("line"), reply.get("message", "")[:LONGEST_MESSAGE]
        text = message.encode(errors="replace").decode()
        return Failure(Stop(reply["stop"]), line if type(line) is int and 0 < line < 10**6 else None, text)
    except (AttributeError, KeyError, TypeError, ValueError):
        return Failure(Stop.ENDED)


def _run(job: dict[str, Any]) -> tuple[list[bytes], Stop | None]:
    """The lines that came back, and the limit at which the process was ended."""
    command(0, 0)  # before anything that only Linux has
    with ExitStack() as ours:

        def as_file(data: bytes) -> int:
            file = ours.enter_context(tempfile.TemporaryFile())  # not every Python has os.memfd_create
            file.write(data)
            file.seek(0)
            return file.fileno()

        with ExitStack() as theirs:
            (replies, channel), (info, their_info) = pipes = os.pipe(), os.pipe()
            for reading, writing in pipes:
                ours.callback(os.close, reading)
                theirs.callback(os.close, writing)
            job |= {"channel": channel, "path": [str(numpy_folder().parent)], "limits": asdict(LIMITS)}
            seccomp = as_file(seccomp_filter(platform.machine()))
            process = subprocess.Popen(
                command(seccomp, their_info),
                stdin=as_file(json.dumps(job).encode()),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=(seccomp, channel, their_info),
                env={},
            )
        ours.enter_context(process)
        ours.callback(process.kill)
        assert process.stdout
        return _Watch(replies, process.stdout.fileno(), info).until_ended(process)


class _Watch:
    def __init__(self, replies: int, printed: int, info: int) -> None:
        self.read = {each: bytearray() for each in (replies, printed, info)}
        self.replies, self.printed, self.info = self.read.values()
        self.slept = self.used_by_last_reply = 0.0
        self.replies_seen = 0

    def until_ended(self, process: "subprocess.Popen[bytes]") -> tuple[list[bytes], Stop | None]:
        started = looked = time.monotonic()
        stop = None
        with selectors.DefaultSelector() as selector:
            for each in self.read:
                selector.register(each, selectors.EVENT_READ)
            while not stop and (selector.get_map() or process.poll() is None):
                for key, _events in selector.select(LOOK_EVERY if selector.get_map() else 0.002):
                    if data := os.read(key.fd, 2**16):
                        self.read[key.fd] += data
                    else:
                        selector.unregister(key.fd)
                if len(self.replies) > MOST_REPLY_BYTES or len(self.printed) > LIMITS.printed:
                    stop = Stop.OUTPUT
                elif self.replies and time.monotonic() >= looked + LOOK_EVERY:
                    looked, stop = time.monotonic(), self._look()
                if time.monotonic() > started + LIMITS.wall_seconds:
                    raise NoSandbox("the computer was too busy to run the program")
        if not self.replies:  # the first line is written before any of the program is run
            said = self.printed.decode(errors="replace").strip().rpartition("\n")[2]
            raise NoSandbox(f"the sandbox did not start: {said[:LONGEST_MESSAGE]}")
        return bytes(self.replies).split(b"\n")[1:-1], stop

    def _look(self) -> Stop | None:
        """The script stops a call itself, and can name the line. This is for a program that will not stop."""
        with suppress(OSError, ValueError):  # it has just ended
            pid = json.loads(self.info)["child-pid"]
            fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
            used = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
            if (seen := self.replies.count(b"\n")) != self.replies_seen:
                self.replies_seen, self.used_by_last_reply = seen, used
            if used - self.used_by_last_reply > 3 * LIMITS.call_seconds:
                return Stop.TIME
            self.slept += LOOK_EVERY * (fields[0] == b"S")
            if self.slept > LIMITS.sleep_seconds + 10 * LOOK_EVERY:
                return Stop.WAITING
            if self.slept > LIMITS.sleep_seconds and fields[0] == b"S":
                os.kill(pid, signal.SIGALRM)
        return None
