"""A node's best split, which maximises the fall in squared error, or in Gini impurity.

Among gains equal to within 1e-10 of the node's impurity, the first feature and then the lowest
threshold wins. A forest takes the features in a random order for that, as scikit-learn's does.
"""

import numpy as np

from simlib.compiling.decorators import leaf, routine
from simlib.compiling.simd.lanes import lowest_bit, store
from simlib.core.arrays import Floats
from simlib.solvers.trees.feature_lanes import cut_in_lanes
from simlib.solvers.trees.gains import best_cut, gini_gains, largest_of_four, squares_gains
from simlib.solvers.trees.tree_data import TIE, Layout, Node, Rows, Sorted, Work

_FAR = 1e4  # times a tie's width; a cut so far below the best cannot affect which one wins
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@leaf
def best_split(node: Node, data: Sorted, work: Work, layout: Layout) -> tuple[int, float, int]:
    """The feature to cut, or -1 if there is none, and its highest value on the left.

    Also returns how many rows go left if the node has them in that feature's order, or else 0.
    """
    members, p = node.members, len(data.columns)
    # With two classes Gini impurity is proportional to the squared error of the 0/1 labels.
    if data.classes > 2:
        size, impurity = _weigh_by_class(members, work)
    else:
        size, impurity = _centre(members, data.y, work)
    if not impurity:
        return -1, 0.0, 0
    tie = TIE * impurity
    _draw_features(work.tried, data.tried, p, node.key)
    while True:
        cut_in_lanes(node, size, tie, data, work, layout)
        if node.lanes < p:
            _bound_gains(node, size, data, work, layout)
        top = -1.0
        for j in node.tried:
            top = max(top, layout.best[0, layout.lane[j]])
        for floor in top - _FAR * tie, -1.0:  # the second, if no cut reaches its bound
            feature, cut, left, to_beat = _choose(node, size, tie, floor, data, work, layout)
            if feature >= 0 and to_beat >= top - tie:
                break
        if feature >= 0 or len(node.tried) == p or not _replace_constants(node, data.columns):
            return feature, cut, left
        node = Node(node.lists, members, node.tried[:1], node.lanes, node.key)


@leaf
def _bound_gains(node: Node, size: int, data: Sorted, work: Work, layout: Layout) -> None:
    """Put in `layout.best` a bound on the gain of each tried feature that is read in order."""
    rows, count, starts, scanned = node.lists, len(node.members), work.starts, work.scanned
    lists = 0
    for j in node.tried:
        scanned[np.uint64(lists)] = lane = layout.lane[j]
        starts[lane] = count * (1 + (lists if data.rank.size else lane - node.lanes))
        if data.rank.size and lane >= node.lanes:
            _sort(rows[starts[lane] :], node.members, data.rank[j], data.order[j], work)
        lists += lane >= node.lanes
    terms, gains, best = (work.centred, work.mass, work.inverse, size), work.gains, layout.best[0]
    if data.classes > 2:
        for lane in scanned[:lists]:
            ordered, own = rows[starts[lane] :][:count], gains[starts[lane] :]
            best[lane] = gini_gains(own, ordered, work.label, work.counts, terms, data.min_leaf)
        return
    scanned[lists] = scanned[lists + 1] = scanned[lists + 2] = scanned[0]  # to fill the last four
    for k in range(0, lists, 4):
        a, b, c, d = scanned[k], scanned[k + 1], scanned[k + 2], scanned[k + 3]
        four = starts[a], starts[b], starts[c], starts[d]
        store(gains, 0, largest_of_four(rows, four, count, terms, data.min_leaf))
        for i in range(4):
            best[scanned[np.uint64(k + i)]] = max(gains[2 * i], gains[2 * i + 1])


@leaf
def _choose(
    node: Node, size: int, tie: float, floor: float, data: Sorted, work: Work, layout: Layout
) -> tuple[int, float, int, float]:
    """The best split above `floor`, as `best_split` gives it, and the gain that would beat it."""
    feature, cut, left, to_beat, held_place = -1, 0.0, 0, floor, 0.0
    for j in node.tried:
        lane = layout.lane[j]
        bound = layout.best[0, lane]
        if bound <= to_beat - 2 * tie:
            continue
        place = _place(j, node.key) if data.shuffled else 0.0
        bar = to_beat - 2 * tie * (place < held_place)  # a tie is enough for an earlier one
        if bound > bar and lane < node.lanes:
            feature, cut, left = j, layout.best[1, lane], 0
            to_beat, held_place = bound + tie, place
        elif bound > bar:
            at, x = np.int64(work.starts[lane]), data.columns[j]
            rows = node.lists[at : at + len(node.members)]
            if data.classes <= 2:
                squares_gains(work.gains, rows, (work.centred, work.mass, work.inverse, size))
            gains = work.gains[at if data.classes > 2 else 0 :]
            found, bar = best_cut(gains, rows, x, data.min_leaf, bar, tie)
            if found:
                feature, cut, left = j, x[rows[found - 1]], found
                to_beat, held_place = bar, place
    return feature, cut, left, to_beat


@leaf
def _centre(members: Rows, y: Floats, work: Work) -> tuple[int, float]:
    """Fill `work.centred`. Return the node's mass, and its sum of squares about the mean."""
    origin, mean, impurity, size = y[members[0]], 0.0, 0.0, 0
    for row in members:
        mean += work.mass[row] * (y[row] - origin)
        size += work.mass[row]
    mean /= size
    for row in members:
        gap = (y[row] - origin) - mean
        work.centred[row] = work.mass[row] * gap
        impurity += work.centred[row] * gap
    return size, impurity


@leaf
def _weigh_by_class(members: Rows, work: Work) -> tuple[int, float]:
    """Fill `work.counts`. Return the node's mass, and the scale of its gains (0 if it is pure)."""
    masses, ends, size = work.counts[1], work.counts[2], 0
    for c in range(len(masses)):
        masses[c] = 0
    for k, row in enumerate(members):  # running totals, so that no row waits for another
        size += work.mass[row]
        masses[work.label[row]], ends[work.label[row]] = size, k + 1
    before = 0
    for c in range(len(masses)):
        masses[c], before = max(masses[c] - before, 0), max(masses[c], before)
    return size, float(size) * (work.label[members[0]] != work.label[members[-1]])


@leaf
def _draw_features(out: Rows, count: int, p: int, key: np.uint64) -> None:
    """Draw the features that a node tries, by selection sampling (Knuth's algorithm S)."""
    found = 0
    for j in range(p):
        key += _GOLDEN
        out[np.uint64(found)] = j
        found += count == p or int(_uniform(key) * (p - j)) < count - found


@routine
def _replace_constants(node: Node, columns: Floats) -> bool:
    """If all tried features are constant in a node, put the next that varies first among them."""
    for j in node.tried:
        if _varies(columns[j], node.members):
            return False
    earliest = 1.0
    for j in range(len(columns)):
        if _place(j, node.key) < earliest and _varies(columns[j], node.members):
            node.tried[0], earliest = j, _place(j, node.key)
    return earliest < 1


@leaf
def _varies(x: Floats, members: Rows) -> bool:
    k = 1
    while k < len(members) and x[members[k]] == x[members[0]]:
        k += 1
    return k < len(members)


@leaf
def _place(feature: int, key: np.uint64) -> float:
    """A feature's place in a node's random order, which is independent of those that it tries."""
    return _uniform(key - np.uint64(feature) * _GOLDEN)


@leaf
def _uniform(key: np.uint64) -> float:
    """A uniform that depends on the key alone (SplitMix64), so that no node waits for another."""
    key = (key ^ (key >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    key = (key ^ (key >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((key ^ (key >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@leaf
def _sort(out: Rows, members: Rows, rank: Rows, order: Rows, work: Work) -> None:
    """Sort a node's rows by one feature: set a bit for each one's rank, and read the bits back."""
    filled = 0
    for row in members:
        place = np.int64(rank[row])
        work.ranks[np.uint64(place >> 6)] |= 1 << (place & 63)
        work.words[np.uint64(place >> 12)] |= 1 << (place >> 6 & 63)
    for group in range(len(work.words)):
        words, work.words[group] = work.words[group], 0
        while words:
            word = 64 * group + lowest_bit(words)
            bits, work.ranks[word], words = work.ranks[word], 0, words & (words - 1)
            while bits:
                out[np.uint64(filled)] = order[np.uint64(64 * word + lowest_bit(bits))]
                bits, filled = bits & (bits - 1), filled + 1
