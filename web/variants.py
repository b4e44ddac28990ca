"""Practice variants. A browser holds a signed ticket, and only the server can turn that into a seed."""

import secrets
from functools import lru_cache
from typing import Any

from itsdangerous import BadData, URLSafeSerializer

from ..course.releases.release import SECRET
from ..exercises.authoring.draws import Difficulty, Draw, Settings
from ..exercises.authoring.exercise import Exercise
from ..exercises.concepts._bank import builtin_questions
from ..exercises.concepts.concept_quiz import draw_questions
from ..exercises.library import QUIZ, Library
from ..generator.variants import draw_variant, personal_seed
from ..grader.key import Key
from ..support.errors import InputError, StepmarkError
from ..support.text_files import read_text
from .log import log
from .served import ServedRelease
from .site import site

MOST_DRAWS = 30
VARIANTS_KEPT = 1000

_PROCESS_SECRET = secrets.token_hex(32)


def _served() -> list[ServedRelease]:
    """Returns the releases in an order that does not depend on the command line."""
    return sorted(site().releases(), key=lambda served: served.release.id)


def _secret() -> str:
    """Derives from a release's secret if there is one, so that tickets work in any process of the server."""
    files = (served.release.folder / SECRET for served in _served())
    found = next((read_text(file).strip() for file in files if file.is_file()), "")
    return f"{personal_seed(found, 'practice'):x}" if found else _PROCESS_SECRET


def offered() -> dict[str, Exercise]:
    exercises = Library().everything()
    for served in _served():
        try:
            own = served.open_questions.own_exercises(site().now())
        except StepmarkError as error:  # one course's faulty file leaves the rest to be practised
            log.error("practice: %s", error)
            continue
        exercises |= {each.id: each for each in own if each.id not in exercises}
    return exercises


@lru_cache(VARIANTS_KEPT)
def _drawn(exercise: Exercise, secret: str, difficulty: Difficulty, nonce: str, *questions: str) -> Key:
    """A concept quiz's ticket names its questions, since those that are free change with time."""
    settings = Settings(difficulty, {"questions": list(questions)} if questions else {})
    return draw_variant(exercise, personal_seed(secret, "variant", nonce), settings)


def is_kept_back(key: Key) -> bool:
    return any(served.open_questions.keeps_back(key, site().now()) for served in _served())


def _free_questions(difficulty: Difficulty) -> list[str]:
    bank = {question.id: question for question in builtin_questions() if not question.beyond_lectures}
    for served in _served():
        for id in served.open_questions.open_questions(bank, site().now()):
            del bank[id]
    return draw_questions(Draw(secrets.randbits(128), difficulty), bank.values()) if bank else []


def new_ticket(exercise: Exercise, difficulty: Difficulty) -> str | None:
    """Returns None if every variant that was drawn is on a student's open sheet."""
    secret, questions = _secret(), _free_questions(difficulty) if exercise.id == QUIZ else []
    if exercise.id == QUIZ and not questions:
        return None
    for _draw in range(MOST_DRAWS):
        ticket: list[Any] = [difficulty, secrets.token_urlsafe(12), *questions]
        if not is_kept_back(_drawn(exercise, secret, *ticket)):
            return URLSafeSerializer(secret, exercise.id).dumps(ticket)
    return None


def variant_of(exercise: Exercise, ticket: str) -> tuple[Key, Difficulty] | None:
    """Returns None unless this server issued the ticket for this exercise."""
    secret = _secret()
    try:
        difficulty, *drawing = URLSafeSerializer(secret, exercise.id).loads(ticket)
        return _drawn(exercise, secret, difficulty, *drawing), difficulty
    except (BadData, InputError):  # the latter if an upgrade has removed one of its questions
        return None
