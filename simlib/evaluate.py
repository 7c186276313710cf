"""Where a scheme, a learner and a metric meet."""

from simlib.core.datasets import Datasets
from simlib.core.splits import Splits
from simlib.core.streams import Streams
from simlib.learners.base import Fits
from simlib.schemes.base import Scheme
from simlib.schemes.scoring import HeldOut


def scheme_splits(scheme: Scheme, data: Datasets, streams: Streams) -> Splits:
    return scheme.splits(data, streams.child("split", scheme.split_identity()))


def hold_out(fits: Fits, splits: Splits, level: float = 0.95) -> HeldOut:
    y = fits.data.y.take(splits.tested(fits.data.n))
    rival = None
    if fits.rival:
        rival = fits.rival.held_out(splits)
        fits.adopt_warnings(fits.rival)
    return HeldOut(
        fits.data, splits, y, fits.held_out(splits), fits.own_estimate, rival, level, fits.learner
    )
