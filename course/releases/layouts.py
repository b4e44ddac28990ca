"""The layout of every sheet that was ever printed. None is changed or removed, so any stack still scans."""

from pathlib import Path

from ...generator.documents.layout import Layout
from ...support.files import write_text
from ...support.text_files import damaged

LAYOUTS = Path("private/layouts")


def stage_layout(staging: Path, layout: Layout) -> None:
    """Writes the layout in a staging folder, whose `private/` is then moved into the release."""
    (staging / LAYOUTS).mkdir(exist_ok=True)
    write_text(staging / LAYOUTS / f"{layout.id}.json", layout.text)


def was_printed(release_folder: Path, student_id: str) -> bool:
    layouts = (stored_layout(release_folder, each.stem) for each in (release_folder / LAYOUTS).glob("*.json"))
    return any(each and each.student == student_id for each in layouts)


def stored_layout(release_folder: Path, layout_id: str) -> Layout | None:
    path = release_folder / LAYOUTS / f"{layout_id}.json"
    if not path.exists():
        return None
    try:
        layout = Layout.from_text(path.read_text(encoding="utf-8"))
    except (ValueError, TypeError, LookupError):
        layout = None
    if layout is None or layout.id != layout_id:
        raise damaged(path)
    return layout
