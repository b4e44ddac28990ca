"""Students who work the exercises on floats, written from the statements alone and apart from the product.

They check the grader against errors that its own simulator does not imagine. So nothing in this package may
import the product, or be written with the product's source at hand.
"""

from . import genetic, memory, networks, radial, som, supervised
from .paper import Habits, Paper, givens_of

STUDENTS = {
    id: student
    for topic in (memory, networks, supervised, radial, som, genetic)
    for id, student in topic.STUDENTS.items()
}


def work(solved, habits, givens=None, **errors):
    """The paper of a student on the variant that `solve --json` describes."""
    paper = Paper(solved, habits, **errors)
    STUDENTS[solved["exercise"]](givens or givens_of(solved), paper)
    return paper


def answers(solved, rng):
    """An honest student's answers, who may leave steps out."""
    skips = rng.choice([0, 0.4])
    written = work(solved, Habits.drawn(rng)).answers
    return {name: text for name, text in written.items() if rng.random() >= skips}
