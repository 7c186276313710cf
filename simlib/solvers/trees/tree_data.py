"""The data that trees are grown on, and the working memory for growing them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlib.compiling.decorators import helper, leaf
from simlib.compiling.simd.lanes import WIDTH
from simlib.compiling.simd.tiles import aligned_zeros, padded
from simlib.core.arrays import Floats, Ints

Rows = NDArray[np.uint32]  # unsigned, which spares every look-up a test for a negative index
Marks = NDArray[np.uint8]  # 0 or 1 for each row
TIE = 1e-10  # gains are equal if they differ by less than this share of the node's impurity
BLOCK = 8  # rows that are partitioned at once
MOST_LEVELS = 18  # a feature with this many distinct values is always read in sorted order


class Sorted(NamedTuple):
    """A dataset with its rows sorted by each feature, and the trees' settings.

    For a batch of datasets, each array has one more axis in front.
    """

    columns: Floats  # features x rows
    order: Rows  # the same shape: each feature's rows from low to high
    # Each row's position in that order. If it is given, a node sorts its rows by each feature
    # that it tries. If it is empty, every node inherits them sorted by all features.
    rank: Rows
    y: Floats
    classes: int
    min_leaf: int
    max_depth: int
    tried: int  # features at each node, constant ones included
    shuffled: bool  # whether a tie goes to a random feature


class Layout(NamedTuple):
    """One dataset with a vector lane for each feature, those with the fewest values first."""

    table: Floats  # the rows, and then each feature's lowest distinct values; by lanes
    level_rows: Rows  # where those values are in the table
    feature: Ints  # of each lane
    lane: Rows  # of each feature
    levels: Ints  # how many distinct values each feature has, up to MOST_LEVELS
    best: Floats  # 2 x lanes: a node's largest gain or a bound on it, and the value left of the cut
    wanted: Marks  # for each group of lanes, whether the node tries any of them


class Work(NamedTuple):
    """Working memory.

    `rows` has three parts, and the first holds the whole dataset's lists. A node's lists are in one
    of the other two, and its right child's are in the other.
    """

    rows: Rows
    label: Rows  # each row's class
    training: Rows  # a split's rows, from which a forest draws
    stack: Ints  # waiting nodes: row range, query range, depth, number, part of `rows`
    mass: NDArray[
        np.uint8
    ]  # each row's weight in the tree; no bootstrap sample has a row 256 times
    counted: Floats  # its mass and a count of 1, packed into one number
    centred: Floats  # its mass times its outcome's distance from the node's mean
    goes_left: Marks
    inverse: Floats  # of each whole number
    value: Floats  # a leaf's prediction
    counts: Ints  # 3 x classes: the mass left of a cut, the node's mass, and where its rows end
    tried: Rows  # the node's features
    scanned: Rows  # the lanes of those that it reads in sorted order
    starts: NDArray[np.uint64]  # for each of these lanes, where that order is in the node's lists
    gains: Floats  # of the cut after each row of those lists
    ranks: Ints  # a bit set of ranks, for sorting
    words: Ints  # a bit set of the words of `ranks` that are in use


class Node(NamedTuple):
    """A node whose best split is sought."""

    lists: Rows  # its rows in order of class, and then of each scanned feature, end to end
    members: Rows  # the first of those lists
    tried: Rows  # its features, once they are drawn
    lanes: int  # the features in so many first lanes are cut without sorting
    key: np.uint64  # seeds its draws


@leaf
def put(stack: Ints, at: int, entry: tuple[int, ...]) -> None:
    for k in range(len(entry)):  # since `stack[at] = entry` takes long to compile
        stack[at, k] = entry[k]


@helper
def allocate(data: Sorted, size: int) -> tuple[Work, Layout]:
    """Working memory for a batch, and for training sets of up to `size` rows."""
    _, p, n = data.columns.shape
    listed = (1 + (data.tried if data.rank.size else p)) * max(n, size) + BLOCK
    work = Work(
        np.zeros(3 * listed, np.uint32),
        np.empty(n, np.uint32),
        np.empty(size + 1, np.uint32),
        np.empty((size + 1, 7), np.int64),
        np.empty(n, np.uint8),
        np.empty(n),
        np.empty(n),
        np.empty(n, np.uint8),
        np.empty(size + 1),
        np.empty(max(data.classes, 1)),
        np.empty((3, data.classes), np.int64),
        np.empty(p + 1, np.uint32),
        np.empty(p + 3, np.uint32),
        np.empty(p, np.uint64),
        np.empty(listed if data.classes > 2 else size + WIDTH),
        np.zeros(n // 64 + 1, np.int64),
        np.zeros(n // 4096 + 1, np.int64),
    )
    for k in range(size + 1):
        work.inverse[k] = 1 / k
    return work, Layout(
        aligned_zeros(n + MOST_LEVELS, padded(p)),
        np.empty(MOST_LEVELS, np.uint32),
        np.empty(p, np.int64),
        np.empty(p, np.uint32),
        np.empty(p, np.int64),
        aligned_zeros(2, padded(p)),
        np.empty(padded(p) // WIDTH, np.uint8),
    )
