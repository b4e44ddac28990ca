"""One page with a sample of every exercise, for choosing what to set."""

from collections.abc import Iterable
from itertools import groupby

from ...exercises.authoring.draws import size_names
from ...exercises.authoring.exercise import Exercise
from ...exercises.catalogue import TOPICS
from ...grader.marking import Rules
from ...templates.language import Language
from ..variants import draw_variant
from .pages import Heading, SheetItem, render_page

SAMPLE_SEED = 1


def catalogue_page(exercises: Iterable[Exercise], language: Language) -> str:
    order = {topic: at for at, topic in enumerate(TOPICS)}
    ordered = sorted(exercises, key=lambda each: (order.get(each.topic, len(order)), each.topic))
    items = [
        SheetItem(each.id, draw_variant(each, SAMPLE_SEED), Rules(language=language)) for each in ordered
    ]
    topics = [
        (TOPICS.get(topic, topic), list(members))
        for topic, members in groupby(items, lambda item: item.key.exercise.topic)
    ]
    sizes = {each.id: size_names(each.draw) for each in ordered}
    return render_page("catalogue.html.jinja", Heading("Stepmark", language, ""), topics=topics, sizes=sizes)
