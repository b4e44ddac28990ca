"""The class report, a page for the instructor alone."""

import math
import statistics
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from ....generator.documents.pages import Heading
from ....support.times import written_time
from ....templates.environment import render
from ....templates.language import language_for
from .analysis import Analysis, analyse
from .plots import NARROW, WIDE, histogram, item_map

if TYPE_CHECKING:
    from ...releases.release import Release
    from ..results import Results

LEAST_CHANCE = 1e-12  # an estimate from one class says nothing finer


def class_analysis(release: "Release", digests: Iterable[tuple[str, str]]) -> Analysis:
    items = [item for item in release.assignment.exercise if release.is_marked(item.name)]
    worths = {item.name: float(release.worth(item.name)) for item in items}
    return analyse(digests, {item.name: item.pool for item in items}, worths)


def report_page(
    results: "Results", analysis: Analysis, *, back: str | None = None, reworded: Callable[[str], str] = str
) -> str:
    """On a server, `back` is the address of the Class page, and each note and cause is `reworded`."""
    release = results.release
    scores = [float(score) for student in results.students if (score := student.score) is not None]
    english = language_for("en")
    return render(
        "report.html.jinja",
        english,
        heading=Heading(release.assignment.title, english, "", release=release.id),
        results=results,
        analysis=analysis,
        median=statistics.median(scores) if scores else None,
        deviation=statistics.stdev(scores) if len(scores) > 1 else None,
        histograms=[histogram(scores, float(results.max_score), width) for width in (WIDE, NARROW) if scores],
        item_maps=[figure for width in (WIDE, NARROW) if (figure := item_map(analysis.items, width))],
        names={student.id: student.name for student in results.students},
        odds=odds,
        back=back,
        reworded=reworded,
        when=partial(written_time, zone=release.assignment.zone),
    )


def odds(chance: float) -> str:
    """Rounded towards the likelier, to one digit."""
    if chance < LEAST_CHANCE:
        return "under 1 in a million million"
    power = 10 ** math.floor(math.log10(max(1 / chance, 1)))
    return f"1 in {max(int(1 / chance / power), 1) * power:,}"
