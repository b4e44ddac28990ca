"""Where a course's record is kept: a SQLite file in a private folder, or the PostgreSQL URL that it holds."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...support.errors import InputError
from ...support.files import path_from, save
from ...support.text_files import read_json, read_text

if TYPE_CHECKING:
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
        from .database import Database, postgres_url

        if (self.folder / URL_FILE).exists():
            try:
                place = postgres_url(read_text(self.folder / URL_FILE))
            except InputError as error:
                raise error.within(self.folder / URL_FILE) from None
        elif create or (self.folder / SQLITE_FILE).exists():
            place = self.folder / SQLITE_FILE
        else:
            raise self.lost()
        return Database(place, backups=self.folder / BACKUPS)

    @property
    def has_record(self) -> bool:
        return any((self.folder / name).exists() for name in (SQLITE_FILE, URL_FILE))

    def lost(self) -> InputError:
        """To go on with an empty record would turn every mark into `missing`."""
        if self.course_id and not self.folder.exists():
            return InputError(
                "is missing, and holds the course's record. If a folder was moved, correct its path in"
                f" {self.course_file} and run stepmark generate. Otherwise put it back from your backup",
                self.folder,
            )
        place = self.folder / (URL_FILE if (self.folder / URL_FILE).exists() else SQLITE_FILE)
        kept = max((self.folder / BACKUPS).glob("*"), key=lambda path: path.stat().st_mtime, default=None)
        return InputError(
            "the record of submissions and marks is missing. Put it back from your backup, with stepmark"
            " restore or by copying the file" + (f". Stepmark's own last backup is {kept}" if kept else ""),
            place,
        )

    def write(self, private: Path) -> None:
        """From then on, that folder's release or course never starts a new record."""
        stored = {
            "folder": path_from(private, self.folder),
            "course": self.course_id,
            "file": self.course_file,
        }
        save(private / HOME_FILE, [json.dumps({"version": 1} | stored).encode() + b"\n"])


def read_home(private: Path) -> Home | None:
    """None until something has been recorded for the release or course with that private folder."""
    if not (private / HOME_FILE).exists():
        return None
    try:
        stored = read_json(private / HOME_FILE)
        folder = private if stored["folder"] == "." else (private / stored["folder"]).resolve()
        return Home(folder, stored["course"], stored["file"])
    except (KeyError, TypeError):
        raise InputError("is damaged; restore it from a backup", private / HOME_FILE) from None
