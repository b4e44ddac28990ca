"""Where a course's record is kept: a SQLite file in a private folder, or the PostgreSQL URL that it holds."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...support.errors import InputError
from ...support.files import path_from, save
from ...support.phrases import command_advice, phrase
from ...support.text_files import damaged, read_json, read_text

if TYPE_CHECKING:
    from sqlalchemy import URL

    from .database import Database

HOME_FILE = "home.json"
SQLITE_FILE = "record.sqlite"
URL_FILE = "database"
BACKUPS = "backups"


@dataclass(frozen=True)
class Home:
    folder: Path
    course_id: str | None = None  # None for a release on its own, whose id is its course's too
    course_file: str = ""  # its name, for messages

    def open(self, *, create: bool = False) -> "Database":
        from .database import Database

        if not (create or self.has_record):
            raise self.lost()
        return Database(self.place(), backups=self.folder / BACKUPS)

    def place(self) -> "Path | URL":
        from .database import postgres_url

        if not (self.folder / URL_FILE).exists():
            return self.folder / SQLITE_FILE
        try:
            return postgres_url(read_text(self.folder / URL_FILE))
        except InputError as error:
            raise error.within(self.folder / URL_FILE) from None

    @property
    def course_path(self) -> Path:
        """Of the course file, or of the release on its own."""
        return self.folder.parent / self.course_file

    @property
    def has_record(self) -> bool:
        return any((self.folder / name).exists() for name in (SQLITE_FILE, URL_FILE))

    def lost(self) -> InputError:
        """To go on with an empty record would turn every mark into `missing`."""
        if self.course_id and not self.folder.exists():
            return InputError(
                phrase("is missing, and holds the course's record")
                + command_advice(
                    f". If a folder was moved, correct its path in {self.course_file} and run"
                    " stepmark generate. Otherwise put it back from your backup"
                ),
                self.folder,
            )
        place = self.folder / (URL_FILE if (self.folder / URL_FILE).exists() else SQLITE_FILE)
        copies = (self.folder / BACKUPS).glob("*.sqlite")
        kept = max(copies, key=lambda path: path.stat().st_mtime, default=None)
        return InputError(
            phrase("the record of submissions and marks is missing")
            + command_advice(
                f". Put the file back, or run stepmark restore BACKUP.zip {self.course_path}"
                + (f". If you have no backup, give it Stepmark's own last copy, {kept}" if kept else "")
            ),
            place,
        )

    def write(self, private: Path) -> None:
        """Notes in `private` where the record is, so that its release or course never starts a new one."""
        stored = {
            "folder": path_from(private, self.folder),
            "course": self.course_id,
            "file": self.course_file,
        }
        save(private / HOME_FILE, [json.dumps({"version": 1} | stored).encode() + b"\n"])


def start_private_folder(folder: Path) -> None:
    """Makes a course's private folder, which is closed to others and ignored by git."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    save(folder / ".gitignore", [b"*\n"])


def read_home(private: Path) -> Home | None:
    """None until something has been recorded for the release or course with that private folder."""
    if not (private / HOME_FILE).exists():
        return None
    try:
        stored = read_json(private / HOME_FILE)
        folder = private if stored["folder"] == "." else (private / stored["folder"]).resolve()
        return Home(folder, stored["course"], stored["file"])
    except (KeyError, TypeError):
        raise damaged(private / HOME_FILE) from None
