"""Replacing a folder of output, in a single step where the system can."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .disk import sync, tree
from .files import move, require_replaceable, staging_folder

_CURRENT_FOLDER, _EXCHANGE = -100, 2  # of Linux's renameat2


@contextmanager
def replacement_folder(target: Path) -> Iterator[Path]:
    """Beside the target if it can be, since a folder cannot change places with one inside it."""
    place = target.resolve()
    is_movable = sys.platform == "linux" and place.is_dir() and not os.path.ismount(place)
    is_movable = is_movable and os.access(place, os.W_OK) and os.access(place.parent, os.W_OK)
    with staging_folder(place.parent if is_movable else target) as staging:
        if is_movable:
            with suppress(OSError):  # so that new files get the group and access list that the target gives
                shutil.chown(staging, group=place.stat().st_gid)
                shutil.copystat(place, staging)
        yield staging


def require_publishable(staging: Path, target: Path) -> None:
    """Call it before any other change that should not happen without the new output."""
    require_replaceable(_files(staging, target).values())


def publish(staging: Path, target: Path) -> None:
    """Whatever else the target holds stays. Without an exchange, each file is still replaced whole."""
    target = target.resolve()
    if not target.exists():
        move({staging: target})
    elif not _exchanged(staging, target):
        move(_files(staging, target))


def _files(staging: Path, target: Path) -> dict[Path, Path]:
    """Tables go first, so that one opened at the last moment still stops the move before it begins."""
    files = sorted(filter(Path.is_file, tree(staging)), key=lambda path: (path.suffix != ".csv", path))
    return {path: target / path.relative_to(staging) for path in files}


def _exchanged(staging: Path, target: Path) -> bool:
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if not rename or Path.cwd().is_relative_to(target) or staging.is_relative_to(target):
        return False
    try:
        _link_others(staging, target)
    except OSError:
        return False
    sync(tree(staging))
    if rename(_CURRENT_FOLDER, bytes(staging), _CURRENT_FOLDER, bytes(target), _EXCHANGE):
        return False
    sync([target.parent])
    return True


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
