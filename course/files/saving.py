"""Saving one file whole or not at all."""

from collections.abc import Iterable
from pathlib import Path

from ...exercises.errors import InputError
from .writing import staging_folder


def save(path: Path, pieces: Iterable[bytes]) -> None:
    if path.is_dir():
        raise InputError("is a folder, and a file's name is needed", path)
    with staging_folder(path.parent) as staging:
        with (staging / "file").open("wb") as file:
            file.writelines(pieces)
        path.parent.mkdir(parents=True, exist_ok=True)
        (staging / "file").replace(path)
