"""Composite Gauss-Legendre rules."""

import numpy as np
from numpy.polynomial.legendre import leggauss

from simlib.core.arrays import Floats

_NODES, _WEIGHTS = leggauss(8)


def panels(edges: Floats) -> tuple[Floats, Floats]:
    """Nodes and weights over the panels between `edges`, which are sorted along the last axis."""
    half = np.diff(edges)[..., None] / 2
    nodes = edges[..., :-1, None] + half * (1 + _NODES)
    shape = (*edges.shape[:-1], -1)
    return nodes.reshape(shape), (half * _WEIGHTS).reshape(shape)


def normal_density(z: Floats) -> Floats:
    return np.exp(-z * z / 2) / np.sqrt(2 * np.pi)
