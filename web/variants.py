"""Practice variants. A browser holds a signed ticket, and only the server can turn that into a seed."""

import secrets
from functools import lru_cache

from itsdangerous import BadData, URLSafeSerializer

from ..course.releases.release import SECRET
from ..exercises.authoring.draws import Difficulty, Settings
from ..exercises.authoring.exercise import Exercise
from ..exercises.library import Library
from ..generator.variants import draw_variant, personal_seed
from ..grader.key import Key
from ..practice.open_questions import Guard
from ..support.errors import StepmarkError
from ..support.text_files import read_text
from .derived import derived
from .site import Served, log, site

MOST_DRAWS = 30
VARIANTS_KEPT = 1000

_PROCESS_SECRET = secrets.token_hex(32)


def _served() -> list[Served]:
    """In an order that the command line does not change."""
    return sorted(site().releases(), key=lambda served: served.release.id)


def _secret() -> str:
    """From a release's, if there is one, so that tickets outlast a restart and suit every process."""
    files = (served.release.folder / SECRET for served in _served())
    found = next((read_text(file).strip() for file in files if file.is_file()), "")
    return f"{personal_seed(found, 'practice'):x}" if found else _PROCESS_SECRET


def offered() -> dict[str, Exercise]:
    exercises = Library().everything()
    for served in _served():
        try:
            own = derived(served, Guard).own_exercises(site().now())
        except StepmarkError as error:  # one course's faulty file leaves the rest to be practised
            log.error("practice: %s", error)
            continue
        exercises |= {each.id: each for each in own if each.id not in exercises}
    return exercises


@lru_cache(VARIANTS_KEPT)
def _drawn(exercise: Exercise, difficulty: Difficulty, secret: str, nonce: str) -> Key:
    return draw_variant(exercise, personal_seed(secret, "variant", nonce), Settings(difficulty))


def new_ticket(exercise: Exercise, difficulty: Difficulty) -> str | None:
    """None if every variant that came up is being marked."""
    secret, guards, time = _secret(), [derived(served, Guard) for served in _served()], site().now()
    for _draw in range(MOST_DRAWS):
        nonce = secrets.token_urlsafe(12)
        key = _drawn(exercise, difficulty, secret, nonce)
        if not any(guard.keeps_back(key, time) for guard in guards):
            return URLSafeSerializer(secret, exercise.id).dumps([difficulty, nonce])
    return None


def variant_of(exercise: Exercise, ticket: str) -> tuple[Key, Difficulty] | None:
    """None unless this server issued the ticket for this exercise."""
    secret = _secret()
    try:
        difficulty, nonce = URLSafeSerializer(secret, exercise.id).loads(ticket)
    except BadData:
        return None
    return _drawn(exercise, difficulty, secret, nonce), difficulty
