"""Boosting's settings, its working memory, and the trees that it keeps."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlib.compiling.decorators import helper
from simlib.compiling.simd.lanes import WIDTH
from simlib.compiling.simd.tiles import aligned_zeros
from simlib.core.arrays import Floats, Ints
from simlib.solvers.trees.tree_data import BLOCK, Rows

WORTH_NARROWING = 0.7  # a node with a larger share of its parent's listed rows reads those lists
_MOST_WAITING = 64  # nodes; each has at most half the rows of the one before


class Rules(NamedTuple):
    classes: int
    rate: float
    max_depth: int
    min_leaf: int
    patience: int


class Trees(NamedTuple):
    """Kept trees as arrays of datasets x trees x nodes, a round's trees adjacent. The root is 0."""

    feature: NDArray[np.int32]  # -1 for a leaf
    number: Floats  # the threshold, or what a leaf adds to the score
    left: NDArray[np.int32]  # a later node, which the right child follows
    nodes: NDArray[np.int32]  # datasets x trees: how many are in use


def room_for_trees(datasets: int, trees: int, nodes: int) -> Trees:
    shape = datasets, trees, nodes
    feature, left = np.empty(shape, np.int32), np.empty(shape, np.int32)
    return Trees(feature, np.empty(shape), left, np.zeros(shape[:2], np.int32))


class Work(NamedTuple):
    """Working memory for growing a tree. Its arrays of floats have a column for each lane."""

    lists: Rows  # a node's rows in each feature's order, end to end; a gap; then a descendant's
    stack: Ints  # waiting nodes: where their lists start, their length, depth, number
    weight: Floats  # each row's in training
    place: Floats  # in the stack, of each row's node; -1 once the row has reached its leaf
    in_node: NDArray[np.uint8]  # whether a row is, in any lane
    terms: Floats  # two for each row: its weight in the node, and that times its centred residual
    best: Floats  # the best cut's feature, position in that list, and weight on the left
    features: Ints  # the distinct ones that the lanes cut,
    thresholds: Floats  # and where; infinite in the lanes that cut another
    step: Floats  # the rate, times Friedman's (K - 1) / K for more than two classes


@helper
def allocate(features: int, n: int) -> Work:
    return Work(
        np.zeros(int(features * n / (1 - WORTH_NARROWING)) + BLOCK * _MOST_WAITING, np.uint32),
        np.empty((_MOST_WAITING, 4), np.int64),
        aligned_zeros(n, WIDTH),
        aligned_zeros(n, WIDTH),
        np.empty(n, np.uint8),
        aligned_zeros(2 * n, WIDTH),
        aligned_zeros(3, WIDTH),
        np.empty(WIDTH, np.int64),
        aligned_zeros(WIDTH, WIDTH),
        aligned_zeros(1, WIDTH),
    )
