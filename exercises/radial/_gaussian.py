"""What the exercises on Gaussian units share: the convention, its typical mistakes and their plots."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...engine import rbf
from ...engine.arithmetic import sqrt
from ...templates.figures import DARK, LIGHT
from .. import Array, Canvas, Plot, Value, Work, _, given, option

GAUSSIAN = option("sigma-squared", "two-sigma-squared")  # what divides the squared distance
WIDTH_RULE = option("patterns", "centres")  # what is counted under the root of σ = D/√(2P)


class Units(NamedTuple):
    """Gaussian units as this run computes them, with any mistake that it makes."""

    factor: int
    is_unsquared: bool
    divisor: str  # as the sheet writes it

    def activations(self, squared: Array, sigma: Value) -> Array:
        return rbf.gaussian(sqrt(squared) if self.is_unsquared else squared, sigma, self.factor)


def gaussian_units(work: Work, gaussian: str, own_widths: bool = False) -> Units:
    """States the convention and declares its mistakes."""
    square = r"\sigma_i^2" if own_widths else r"\sigma^2"
    if gaussian == "sigma-squared":
        work.convention(
            _(r"A unit's activation is $R_i(x) = \exp(-\|x - c_i\|^2 / \sigma_i^2)$, with no factor 2.")
            if own_widths
            else _(r"A unit's activation is $R_i(x) = \exp(-\|x - c_i\|^2 / \sigma^2)$, with no factor 2.")
        )
        doubled = work.mistake("two-sigma-squared", _(r"You divided by $2\sigma^2$; here it is $\sigma^2$."))
    else:
        work.convention(
            _(r"A unit's activation is $R_i(x) = \exp(-\|x - c_i\|^2 / (2\sigma_i^2))$.")
            if own_widths
            else _(r"A unit's activation is $R_i(x) = \exp(-\|x - c_i\|^2 / (2\sigma^2))$.")
        )
        square = f"(2{square})"
        doubled = not work.mistake("two-lost", _(r"You divided by $\sigma^2$; here it is $2\sigma^2$."))
    unsquared = work.mistake("distance-not-squared", _("You did not square the distance in the exponent."))
    return Units(2 if doubled else 1, unsquared, square)


def state_width_rule(work: Work, width_rule: str) -> None:
    work.convention(
        _(
            r"All units have the width $\sigma = D / \sqrt{2P}$, where $D$ is the largest distance between"
            " two centres and $P$ is the number of training patterns."
        )
        if width_rule == "patterns"
        else _(
            r"All units have the width $\sigma = D / \sqrt{2K}$, where $D$ is the largest distance between"
            " two centres and $K$ is the number of centres."
        )
    )


def width_step(work: Work, centres: Array, patterns: int, width_rule: str) -> Value:
    work.require(len(centres) > 1, "the width needs at least two centres")
    largest = work.aside("D", rbf.largest_distance(centres))
    if largest == 0:
        raise ZeroDivisionError("the width needs two different centres")
    if width_rule == "patterns":
        letter = "P"
        by_centres = work.mistake(
            "centres-counted", _("You took $P$ as the number of centres, not of patterns.")
        )
    else:
        letter = "K"
        by_centres = not work.mistake(
            "patterns-counted", _("You took $K$ as the number of patterns, not of centres.")
        )
    width = rbf.shared_width(largest, given(len(centres) if by_centres else patterns))
    return work.number("sigma", _("Width"), rf"\sigma = D / \sqrt{{2{letter}}}", width)


def floats(values: Any) -> Array:
    return np.array(values, dtype=float)


def padded(values: Any) -> tuple[float, float]:
    low, high = floats(values).min(), floats(values).max()
    margin = 0.12 * (high - low) or 1
    return low - margin, high + margin


def plot_patterns(
    canvas: Canvas, xs: Array, targets: Array, queries: Array, curve: Callable[[Array], Array] | None = None
) -> None:
    """Patterns with one input as dots, queries as dashed lines, and the network's curve if one is given."""
    x_range = padded([*xs, *queries])
    heights = [0, *targets, *(curve(np.linspace(*x_range, 200)) if curve else ())]
    plot = Plot(canvas, x_range, padded(heights))
    for query in queries:
        canvas.line(*(plot.at(query, y) for y in plot.y_range), dashed=True, colour=LIGHT if curve else DARK)
    if curve:
        plot.curve(curve)
        for query, y in zip(queries, curve(floats(queries))):
            plot.point(query, y, "ring")
    for x, target in zip(xs, targets):
        plot.point(x, target)


def show_patterns(work: Work, xs: Array, targets: Array, queries: Array) -> None:
    work.figure(
        _("The patterns as dots, with a dashed line at each input whose output is to be predicted."),
        lambda canvas: plot_patterns(canvas, xs, targets, queries),
        height=190,
    )


def show_fit(work: Work, xs: Array, targets: Array, queries: Array, curve: Callable[[Array], Array]) -> None:
    work.explain(_("The curve is the network's output. Dots are patterns, and rings are predictions."))
    work.illustrate(
        _("The network's output as a curve, with the patterns and the predictions."),
        lambda canvas: plot_patterns(canvas, xs, targets, queries, curve),
        height=220,
    )


def on_a_line(units: Units, xs: Array, centres: Array, sigma: Value) -> Array:
    """The activations at many values of one input, as floats for a curve."""
    return rbf.design_matrix(xs[:, None], floats(centres), float(sigma), units.factor)
