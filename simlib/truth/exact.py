"""Truths with no sampling error: closed forms, and quadrature in one dimension."""

from collections.abc import Iterable

import numpy as np

from simlib.core.arrays import Floats
from simlib.core.predictions import Predictions
from simlib.core.quadrature import panels
from simlib.learners.base import Fits
from simlib.metrics.base import Metric
from simlib.populations.base import Piece, Population


def exact_loss(population: Population, fits: Fits, metric: Metric) -> Floats | None:
    """Each full fit's mean loss on the population, or None where it must be sampled."""
    form = fits.linear()
    if form and metric.closed_form:
        loss = population.linear_loss(metric.closed_form, form)
        if loss is not None:
            return loss
    if form and (nodes := population.logit_nodes(form)):
        parts = ((Predictions.of_logits(logit.ravel()), piece) for logit, piece in nodes)
        return _integrate(metric, parts)
    edges = population.line_edges()
    if edges is None:
        return None
    jumps = np.empty((len(fits.data), 0)) if form and not fits.data.classes else fits.jumps()
    if jumps is None:
        return None
    inside = np.clip(jumps, edges.min(), edges.max())
    x, weight = panels(np.sort(np.hstack([np.tile(edges, (len(jumps), 1)), inside])))
    predictions = fits.predict(slice(None), x[..., None])
    pieces = (Piece(weight * density, law) for density, law in population.line_pieces(x))
    return _integrate(metric, ((predictions, piece) for piece in pieces))


def _integrate(metric: Metric, parts: Iterable[tuple[Predictions, Piece]]) -> Floats | None:
    totals = []
    for predictions, (weight, law) in parts:
        losses = metric.expected_losses(law, predictions)
        if losses is None:
            return None
        totals.append((weight * losses).sum(axis=1))
    return np.sum(totals, axis=0)
