"""A course folder to start from, and the whole job run on it."""

from pathlib import Path

from ...support.errors import InputError
from ...support.files import write_text
from ..generation import generate
from ..reports.grading_run import grade
from ..reports.results import Results
from .synthetic_answers import simulate

STARTER = Path(__file__).parent / "starter"
STARTER_FILES = ("assignment.toml", "roster.csv")


def init(folder: Path | str) -> list[Path]:
    """Never overwrites a file."""
    texts = {Path(folder) / name: (STARTER / name).read_text(encoding="utf-8") for name in STARTER_FILES}
    for path, text in texts.items():
        if path.exists() and path.read_bytes() != text.encode():
            raise InputError("already exists and would be overwritten; choose another folder", path)
    Path(folder).mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        write_text(path, text)
    return list(texts)


def demo(out: Path | str = "stepmark-demo") -> Results:
    """Generates sheets for a synthetic class, simulates its answers and grades them."""
    out = Path(out)
    assignment, roster = init(out)
    generate(assignment, roster, out / "release")
    simulate(out / "release", out / "submissions")
    return grade(out / "release", out / "submissions", out / "results")
