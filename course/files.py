"""Reading users' files, and writing ours so that an interrupted run leaves nothing half done."""

import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..exercises.errors import InputError, nearest

MOST_BYTES = 20_000_000
LONGEST_FOLDER_NAME = 120
_UNSAFE = re.compile(r"[^\w@+.\-]|^[.\-]|\.$|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).")


def missing(path: Path, what: str) -> InputError:
    closest = nearest(path.name, [each.name for each in path.parent.glob("*")], cutoff=0.6)
    return InputError(f"no such {what}" + (f"; did you mean '{closest}'?" if closest else ""), path)


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    if not path.exists():
        raise missing(path, "file")
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    if len(data) > most:
        raise InputError(f"is larger than the limit of {most:,} bytes", path)
    return data


def decode(data: bytes, code_page: str) -> tuple[str, str]:
    """The text and its encoding: Unicode where the bytes allow it, else the code page. Never a guess."""
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):  # nearly every file, and many times quicker than the library
            return data.decode("utf-8-sig"), "utf_8"
    from charset_normalizer import from_bytes

    allowed = (
        ["utf_8", "utf_16", code_page] if data[:2] in (b"\xff\xfe", b"\xfe\xff") else ["utf_8", code_page]
    )
    # Only whether the bytes decode matters here, so the library's scoring is cut to its least.
    matches = from_bytes(
        data, steps=1, chunk_size=16, threshold=float("inf"), cp_isolation=allowed, preemptive_behaviour=False
    )
    for encoding in allowed:
        for match in matches:
            if encoding in match.could_be_from_charset and "\0" not in str(match):
                return str(match), encoding
    raise InputError("is not a text file; save it as plain text in UTF-8")


def read_text(path: Path, code_page: str = "cp1252") -> str:
    try:
        return decode(read_bytes(path), code_page)[0]
    except InputError as error:
        raise error.within(path) from None


def read_json(path: Path, **options: Any) -> Any:
    try:
        return json.loads(read_text(path), **options)
    except json.JSONDecodeError as error:
        raise InputError(
            f"not valid JSON: {error.msg}", path, f"line {error.lineno}, column {error.colno}"
        ) from None
    except (RecursionError, ValueError):
        raise InputError(
            "not valid JSON: it is nested too deeply or holds an enormous number", path
        ) from None


def write_text(path: Path, text: str) -> None:
    path.write_bytes(text.encode(errors="replace"))  # the same bytes on every system


def safe_name(student_id: str) -> str:
    """The id as a file name on any system. Different ids give different names."""
    name = _UNSAFE.sub(lambda unsafe: "".join(f"%{byte:02X}" for byte in unsafe[0].encode()), student_id)
    if len(name.encode()) > LONGEST_FOLDER_NAME:
        return f"{quote(name)[:40]}~{hashlib.sha256(student_id.encode()).hexdigest()[:16]}"
    return name


@contextmanager
def staging_folder(target: Path) -> Iterator[Path]:
    """An empty folder on the target's disk, to build in before moving the result into place.

    It is private and ignored by git, since a killed run leaves keys in it until the next run clears it.
    """
    from filelock import FileLock

    if target.exists() and not target.is_dir():
        raise InputError("is a file, and a folder is needed", target)
    home = next(folder for folder in (target, *target.absolute().parents) if folder.exists())
    _clear_abandoned(home)
    holder = Path(tempfile.mkdtemp(prefix=".stepmark-", dir=home))
    try:
        with FileLock(holder / "lock"):
            write_text(holder / ".gitignore", "*\n")
            (holder / "new").mkdir()
            yield holder / "new"
    finally:
        _remove_staging(holder)
        _clear_abandoned(home)  # again, since a killed run's workers hold on for a moment


def _remove_staging(holder: Path) -> None:
    shutil.rmtree(holder / "new", ignore_errors=True)  # first, so that a half-removed folder is still known
    shutil.rmtree(holder, ignore_errors=True)


def _clear_abandoned(home: Path) -> None:
    from filelock import FileLock

    with suppress(OSError):
        for holder in [*home.glob(".stepmark-*"), *home.absolute().parent.glob(".stepmark-*")]:
            with suppress(OSError):  # which includes finding it locked by a run that is alive
                if (holder / ".gitignore").exists() and not holder.is_symlink():
                    FileLock(holder / "lock").acquire(timeout=0).lock.release()
                    _remove_staging(holder)


def move_missing(source: Path, target: Path) -> None:
    """Moves into the target whatever it lacks, and replaces nothing."""
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)
    elif source.is_dir():
        for child in sorted(source.iterdir()):
            move_missing(child, target / child.name)
