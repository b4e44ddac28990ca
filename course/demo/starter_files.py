"""`init`: a course folder to start from."""

from collections.abc import Collection, Mapping
from pathlib import Path

from ...support.errors import InputError
from ...support.files import write_text

STARTER = Path(__file__).parent / "starter"
COURSE, ASSIGNMENT, ROSTER = "course.toml", "assignment.toml", "roster.csv"


def init(folder: Path | str) -> list[Path]:
    """Writes course.toml, three assignments and a roster. Returns the first assignment and the roster."""
    write_new(Path(folder), starter_texts())
    return [Path(folder) / ASSIGNMENT, Path(folder) / ROSTER]


def starter_texts() -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(STARTER.glob("[!.]*"))}


def write_new(folder: Path, texts: Mapping[str, str], replaceable: Collection[str] = ()) -> None:
    """Refuses to overwrite a file, unless it holds one of the `replaceable` texts."""
    for name, text in texts.items():
        path = folder / name
        if path.exists() and path.read_bytes() not in (each.encode() for each in (text, *replaceable)):
            raise InputError("already exists and would be overwritten; choose another folder", path)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        write_text(folder / name, text)
