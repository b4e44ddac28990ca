"""Figures as SVG, in black and greys so that they print."""

from .canvas import Canvas, Figure
from .network import Node, layered_network, network
from .plot import Plot
from .shapes import DARK, LIGHT, PALE, WHITE, Point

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
