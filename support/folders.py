"""Replacing a folder of output, in a single step where the system can."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .files import staging_folder

_CURRENT_FOLDER, _EXCHANGE = -100, 2  # of Linux's renameat2


@contextmanager
def replacement_folder(target: Path) -> Iterator[Path]:
    """Beside the target if it can be, since a folder cannot change places with one inside it."""
    place = target.resolve()
    is_movable = place.is_dir() and not os.path.ismount(place) and os.access(place.parent, os.W_OK)
    with staging_folder(place.parent if is_movable else target) as staging:
        yield staging


def publish(staging: Path, target: Path) -> None:
    """Whatever else the target holds stays. Without an exchange, each file is still replaced whole."""
    target = target.resolve()
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        staging.rename(target)
    elif not _exchanged(staging, target):
        _replace_files(staging, target)


def _exchanged(staging: Path, target: Path) -> bool:
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if not rename or Path.cwd().is_relative_to(target) or staging.is_relative_to(target):
        return False
    with suppress(OSError):
        _link_others(staging, target)
        return rename(_CURRENT_FOLDER, bytes(staging), _CURRENT_FOLDER, bytes(target), _EXCHANGE) == 0
    return False


def _link_others(staging: Path, target: Path) -> None:
    """Raises OSError on meeting a folder that is not ours, or a link where a folder of ours should be."""
    ours = {path.name for path in staging.iterdir()}
    for entry in os.scandir(target):
        new = staging / entry.name
        if entry.name not in ours:
            os.link(entry.path, new, follow_symlinks=False)
        elif entry.is_dir(follow_symlinks=False):
            _link_others(new, Path(entry.path))
        elif entry.is_dir():
            raise NotADirectoryError(entry.path)
    shutil.copystat(target, staging)


def _replace_files(staging: Path, target: Path) -> None:
    target.mkdir(exist_ok=True)
    for path in sorted(staging.iterdir(), key=Path.is_file):
        if path.is_dir() and not path.is_symlink():
            _replace_files(path, target / path.name)
        else:
            path.replace(target / path.name)
