"""Where a scheme, a learner and a metric meet."""

from simlib.core.splits import Splits
from simlib.kinds.learners.base import Fits
from simlib.kinds.schemes.scoring import HeldOut


def hold_out(fits: Fits, splits: Splits, level: float = 0.95) -> HeldOut:
    y = fits.data.y.take(splits.tested(fits.data.n))
    rival = None
    if fits.rival:
        rival = fits.rival.held_out(splits)
        fits.adopt_warnings(fits.rival)
    return HeldOut(
        fits.data, splits, y, fits.held_out(splits), fits.own_estimate, rival, level, fits.learner
    )
