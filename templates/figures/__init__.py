"""Figures as SVG, in black and greys so that they print."""

from .canvas import DARK, LIGHT, PALE, WHITE, Canvas, Figure, Point
from .network import Node, layered_network, network
from .plot import Plot

__all__ = [
    "DARK",
    "LIGHT",
    "PALE",
    "WHITE",
    "Canvas",
    "Figure",
    "Node",
    "Plot",
    "Point",
    "layered_network",
    "network",
]
