"""Trees that are grown whole and kept, for predicting many new rows."""

from typing import NamedTuple

import numpy as np

from simlib.compiling.decorators import kernel, leaf
from simlib.core.arrays import Floats, Ints
from simlib.solvers.trees.tree_data import Rows

_AT_ONCE = 32  # queries, which walk down together so that none waits for its own last step


class Nodes(NamedTuple):
    """Kept trees as arrays of trees x nodes, a dataset's trees adjacent. Node 0 is the root."""

    feature: Rows
    threshold: Floats  # infinite for a leaf
    link: Rows  # to the left child, which the right one follows; a leaf links to itself
    leaf: Rows  # a leaf's place in `values`
    values: Floats  # trees x leaves x columns


def room_for(trees: int, leaves: int, columns: int) -> Nodes:
    shape = trees, 2 * leaves
    feature, link, numbers = (np.empty(shape, np.uint32) for _ in range(3))
    return Nodes(feature, np.empty(shape), link, numbers, np.empty((trees, leaves, columns)))


@kernel
def look_up(nodes: Nodes, trees: int, datasets: Ints, queries: Floats) -> Floats:
    """The summed predictions of each dataset's trees at its queries, datasets end to end."""
    count = queries.shape[1]
    out = np.zeros((len(datasets) * count, nodes.values.shape[2]))
    at = np.empty(_AT_ONCE, np.uint32)
    for k, b in enumerate(datasets):
        for tree in range(b * trees, (b + 1) * trees):
            for start in range(0, count, _AT_ONCE):
                some = queries[k, start : start + _AT_ONCE]
                _walk(out[k * count + start :], nodes, tree, some, at)
    return out


@leaf
def _walk(out: Floats, nodes: Nodes, tree: int, queries: Floats, at: Rows) -> None:
    """Add one tree's predictions to `out`."""
    feature, threshold, link = nodes.feature[tree], nodes.threshold[tree], nodes.link[tree]
    for q in range(len(queries)):
        at[q] = 0
    moved = 1
    while moved:
        moved = 0
        for q in range(len(queries)):
            node = at[q]
            at[q] = link[node] + (queries[q, feature[node]] > threshold[node])
            moved |= at[q] ^ node
    for q in range(len(queries)):
        value = nodes.values[tree, nodes.leaf[tree, at[q]]]
        for c in range(len(value)):
            out[q, c] += value[c]
