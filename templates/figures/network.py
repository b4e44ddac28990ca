"""Diagrams of networks: neurons, the links between them and their weights."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from .canvas import Canvas
from .shapes import DARK, PALE, WHITE, Point

RADIUS = 15
WEIGHT_SIZE = 11
# Where along a link its weight may stand, best first. The middle is last, since links cross there.
_PLACES_ALONG = (0.7, 0.3, 0.78, 0.22, 0.62, 0.38, 0.84, 0.16, 0.55, 0.45, 0.5)


class Node(NamedTuple):
    at: Point
    label: Any = None
    note: Any = None  # such as its bias; shown beside it
    is_input: bool = False


def network(canvas: Canvas, nodes: Mapping[Any, Node], links: Iterable[tuple[Any, Any, Any]]) -> None:
    """Each link is (from, to, weight), with None for a weight that is not shown."""
    links = list(links)
    for start, end, _weight in links:
        canvas.arrow(nodes[start].at, nodes[end].at, gap=RADIUS + 1, colour=DARK)
    for node in nodes.values():
        canvas.circle(node.at, RADIUS, PALE if node.is_input else WHITE)
        if node.label is not None:
            canvas.label(node.at, node.label)
    for (x, y), _label, note, _is_input in nodes.values():
        if note is not None:
            canvas.label_among([(x, y - RADIUS - 9), (x, y + RADIUS + 9)], note, WEIGHT_SIZE, backed=True)
    for start, end, weight in links:
        if weight is not None:
            (x0, y0), (x1, y1) = nodes[start].at, nodes[end].at
            places = [(x0 + part * (x1 - x0), y0 + part * (y1 - y0)) for part in _PLACES_ALONG]
            canvas.label_among(places, weight, WEIGHT_SIZE, backed=True)


def layered_network(
    canvas: Canvas,
    labels: Sequence[Sequence[Any]],
    weights: Sequence[Any],
    notes: Sequence[Sequence[Any]] = (),
) -> None:
    """`labels` has a list per layer, inputs first. `weights` and `notes` have one per layer of neurons.

    A layer's weights have a row per neuron. About 75 pixels of height a neuron leave room for them.
    """
    nodes, margin = {}, 45
    for depth, layer in enumerate(labels):
        x = margin + depth * (canvas.width - 2 * margin) / (len(labels) - 1)
        for place, label in enumerate(layer):
            y = 8 + (canvas.height - 8) * (place + 0.5) / len(layer)
            nodes[depth, place] = Node(
                (x, y), label, notes[depth - 1][place] if notes and depth else None, not depth
            )
    links = [
        ((depth, source), (depth + 1, target), weight)
        for depth, matrix in enumerate(weights)
        for target, row in enumerate(matrix)
        for source, weight in enumerate(row)
    ]
    network(canvas, nodes, links)
