"""Logistic regression, multinomial where there are more than two classes."""

import warnings
from collections.abc import Sequence
from functools import cache, cached_property, partial
from typing import Self

import numpy as np
from pydantic import Field

from simlib.compiling.simd.lanes import WIDTH
from simlib.core.arrays import Flags, Floats, Ints, owners
from simlib.core.datasets import Dataset, Datasets, Shape
from simlib.core.learner import Fits, FitWarning, Learner
from simlib.core.predictions import Outputs, Predictions
from simlib.core.splits import Splits, train_on_all
from simlib.solvers.algebra import centre_of, centred, scaled_svd
from simlib.solvers.linear.active_set import Penalty
from simlib.solvers.linear.duals import Duals, interpolate
from simlib.solvers.linear.row_space import RowSpace
from simlib.solvers.linear.softmax import (
    Discriminants,
    SoftmaxFits,
    as_design,
    classes_present,
    near_ties,
)
from simlib.solvers.linear.wide import ScaledSolver, solve_flagged
from simlib.solvers.logistic import each_split, together
from simlib.solvers.logistic.dual import fit_dual
from simlib.solvers.logistic.ill_scaled import (
    fit_with_outliers,
    has_outlying_cells,
    may_have_outlying_cells,
)
from simlib.solvers.logistic.l1_fits import SparseLogisticFits, fit_sparse
from simlib.solvers.logistic.newton import CONVERGED, FAILED, SEPARATED
from simlib.solvers.logistic.primal import fit_primal
from simlib.solvers.logistic.side_by_side import Outcome
from simlib.solvers.offsets import rounding_in
from simlib.solvers.penalty_paths import suits_iterating

SEPARATION = "the classes are separated in a training set, so no finite fit exists"
_CLEARLY_WIDE = 1.1  # features for each row; with fewer, the rows' inner products are near singular
_MANY_FEATURES = 400  # with fewer, a Hessian for each split is as quick as conjugate gradients
_NONE = np.zeros(0, np.int64)  # as the full fits' status: there are none to start from


class Logistic(Learner):
    """Logistic regression with a penalty on the slopes' squares, their absolute values or both."""

    kind = "logistic"
    tasks = ("classification",)

    alpha: float = Field(1.0, ge=0)
    """The penalty: the inverse of scikit-learn's C. 0 is unpenalised."""
    l1_ratio: float = Field(0.0, ge=0, le=1)
    """The share of the penalty that is on absolute values, as scikit-learn's."""

    def penalty(self) -> Penalty:
        return Penalty(self.alpha * self.l1_ratio, self.alpha * (1 - self.l1_ratio))

    def is_sparse(self) -> bool:
        return self.penalty().absolute > 0

    def complexity(self) -> tuple[float, ...]:
        return -self.alpha, -self.l1_ratio

    def describe(self) -> str:
        if self.is_sparse():
            return f"logistic regression, alpha {self.alpha:g}, L1 ratio {self.l1_ratio:g}"
        if self.alpha in (0, 1):
            return "logistic regression" if self.alpha else "unpenalised logistic regression"
        return f"logistic regression, alpha {self.alpha:g}"

    def fit(self, train: Dataset) -> Discriminants:
        if self.is_sparse():
            return fit_sparse(train, self.penalty())
        found = None if has_outlying_cells(train.X[None])[0] else self._fit_ordinary(train)
        model, separated = found or fit_with_outliers(train.X, train.y, train.classes, self.alpha)
        if separated:
            warnings.warn(SEPARATION, FitWarning, stacklevel=1)
        return model

    def _fit_ordinary(self, train: Dataset) -> tuple[Discriminants, bool] | None:
        """Return the fit and whether the classes are separated, or None if rounding defeats it."""
        (X, centre, residue), to_features = centred(train.X), None
        if self.alpha == 0:  # directions in which the rows do not vary get no slope
            X, s, Vt, lengths = scaled_svd(X, rounding_in(train.X[None])[0])
            to_features = Vt / lengths / s[:, None]
        full = _FullFits(X[None], train.y[None], train.classes, self.alpha)
        if full.status[0] == FAILED:
            return None
        slopes = np.pad(full.slopes()[0], [(1, 0), (0, 0)])
        slopes = slopes if to_features is None else slopes @ to_features
        intercepts = np.append(0.0, full.beta[0, :, 0]) - slopes @ residue
        return Discriminants(centre, intercepts, slopes), full.status[0] == SEPARATED

    def predict(self, model: Discriminants, X: Floats) -> Floats:
        return model.probabilities(X)

    def share(self, data: Datasets, wanted: Outputs = Outputs.ALL) -> Fits:
        if self.is_sparse():
            return SparseLogisticFits(self, data, self.penalty(), None)
        return _LogisticFits(self, data)

    @classmethod
    def share_path(cls, learners: Sequence[Self], data: Datasets, wanted: Outputs) -> list[Fits]:
        found: dict[int, Fits] = {}
        sparse = None
        for place, each in sorted(enumerate(learners), key=lambda pair: pair[1].complexity()):
            if each.is_sparse():
                found[place] = sparse = SparseLogisticFits(each, data, each.penalty(), sparse)
            else:
                found[place] = each.share(data, wanted)
        return [found[place] for place in range(len(learners))]

    def width(self, shape: Shape) -> int:
        size = min(shape.features, shape.n) + 1
        hessian = _kept_unknowns(shape.n, size, shape.classes, self.alpha) ** 2
        return shape.features + (0 if shape.features >= shape.n else hessian // shape.n)


class _FullFits:
    """Designs for a batch, and the fit to all the rows of each."""

    def __init__(self, X: Floats, y: Ints, classes: int, alpha: float) -> None:
        datasets, n, p = X.shape
        self.centre, self.alpha = centre_of(X), alpha
        self._space = RowSpace(centred(X)[0], True) if p > n else None
        X = self._space.coordinates if self._space else X - self.centre
        size = X.shape[2] + 1
        self.design = as_design(X)
        self._fit = partial(each_split.fit, self.design, y, alpha)
        kept = _kept_unknowns(n, size, classes, alpha)
        self._shapes = (datasets, classes - 1, size), (datasets, *[kept + -kept % WIDTH] * 2)

    @cached_property
    def _full(self) -> tuple[Floats, Floats, Ints]:
        """The coefficients, the factored Hessians, and the status."""
        start, factors = map(np.zeros, self._shapes)
        every = train_on_all(len(start), 1), np.ones(len(start), bool)
        _, status, beta = self._fit(start, factors, *every, _NONE)
        return beta, factors, status

    @property
    def beta(self) -> Floats:
        return self._full[0]

    @property
    def status(self) -> Ints:
        return self._full[2]

    def fit(self, splits: Splits, wanted: Flags) -> tuple[Floats, Ints, Floats]:
        if splits.are_single:
            start, factors = map(np.zeros, self._shapes)
            return self._fit(start, factors, splits, wanted, _NONE)
        beta, factors, status = self._full
        return self._fit(beta, factors, splits, wanted, status)

    def slopes(self) -> Floats:
        slopes = self.beta[..., 1:]
        return self._space.in_features(slopes) if self._space else slopes


def _kept_unknowns(n: int, size: int, classes: int, alpha: float) -> int:
    """Return the order of the Hessian to keep, or 0 if it would cost more than it saves."""
    unknowns = size * (classes - 1)
    return unknowns if alpha == 0 or unknowns <= min(max(n / 2, 300), 600) else 0


@cache
def _separated_logits(classes: int) -> Floats:
    """Return the logits that a row of each class gets where every row can be fitted exactly."""
    X, y = np.eye(classes)[None, :, 1:], np.arange(classes)[None]
    full = _FullFits(X, y, classes, 0.0)
    return np.pad(full.beta[0] @ full.design[0, :, :classes], [(1, 0), (0, 0)]).T


def _interpolate(classes: int, p: int, K: Floats, weights: Ints, y: Ints) -> Duals:
    found = interpolate(K, np.arange(len(K)), weights, _separated_logits(classes)[y], p + 1, True)
    found.solved[:] &= (weights[:, None] @ np.eye(classes)[y])[:, 0].all(axis=1)
    return found


class _LogisticFits(SoftmaxFits):
    learner: Logistic

    def __init__(self, learner: Logistic, data: Datasets) -> None:
        super().__init__(learner, data)
        self._wide = learner.alpha == 0 and data.features >= data.n
        # A bound method would make a cycle, and keep the arrays until a garbage collection.
        self._solver = ScaledSolver(data, False, partial(_interpolate, data.classes, data.features))

    @cached_property
    def _all(self) -> _FullFits:
        return _FullFits(self.data.X, self.data.y, self.data.classes, self.learner.alpha)

    def shortcut(self, splits: Splits) -> tuple[Predictions, Flags]:
        n, p = self.data.n, self.data.features
        logits = np.zeros((len(splits.test_rows), self.data.classes))
        unsolved = np.ones(splits.total, bool)
        if self.learner.alpha == 0 and n <= 8 * p:
            solved = solve_flagged(logits, unsolved, splits, n, p + 1, n + p, self._solver)
            unsolved[solved] = self._note_separation(owners(splits.first)[solved])
        if self.learner.alpha and suits_iterating(self.data, 1):
            self._iterate_side_by_side(logits, unsolved, splits)
        if not self._wide and unsolved.any():
            self._iterate(logits, unsolved, splits)
        if self.learner.alpha and self.data.classes > 2 and len(some := unsolved.nonzero()[0]):
            present = classes_present(
                self.data, owners(splits.first)[some], splits.weights(some, n)
            )
            self.fit_afresh(logits, unsolved, splits, some[~present.all(axis=1)])
        predictions = Predictions.of_scores(logits)
        return predictions, unsolved | near_ties(predictions, splits)

    def _iterate_side_by_side(self, logits: Floats, unsolved: Flags, splits: Splits) -> None:
        data = self.data
        methods = [fit_dual] if data.features >= _CLEARLY_WIDE * data.n else []
        methods += [fit_primal] if data.features >= _MANY_FEATURES else []
        for b in range(len(data)):
            own, some = splits.of_dataset(b), np.arange(*splits.first[b : b + 2])
            if not suits_iterating(data, own.total):
                continue
            weights = splits.weights(some, data.n)
            outcome = Outcome.of(data.y[b], data.classes, weights, self.learner.alpha)
            for method in methods if outcome.has_every_class() else []:
                found, converged = method(data.X[b], outcome)
                tested = found[owners(own.test_start), :, own.test_rows]
                logits[splits.test_slots(some)], unsolved[some] = tested - tested[:, :1], ~converged
                if converged.all():
                    break

    def _iterate(self, logits: Floats, unsolved: Flags, splits: Splits) -> None:
        """Fill in and unflag the splits that converge from the full fit."""
        full, dataset = self._all, owners(splits.first)
        usable = np.ones(len(self.data), bool) if splits.are_single else full.status != FAILED
        if self.data.classes == 2 and not splits.are_single:
            beta, converged = np.ascontiguousarray(full.beta[:, 0]), full.status == CONVERGED
            together.held_out(
                logits, unsolved, full.design, self.data.y, beta, full.alpha, converged, splits
            )
        if (wanted := unsolved & usable[dataset]).any():
            found, status, _ = full.fit(splits, wanted)
            np.copyto(logits, found, where=np.repeat(wanted, np.diff(splits.test_start))[:, None])
            unsolved &= ~wanted | (status == FAILED)
            unsolved[status == SEPARATED] = self._note_separation(dataset[status == SEPARATED])

    def quick_discriminants(self) -> tuple[Floats, Flags]:
        if self._wide:
            table, refit = self._solver.discriminants()
            refit[~refit] = self._note_separation(np.flatnonzero(~refit))
            return table, refit
        full, slopes = self._all, self._all.slopes()
        refit, separated = full.status == FAILED, np.flatnonzero(full.status == SEPARATED)
        refit[separated] = self._note_separation(separated)
        table = np.zeros((len(self.data), self.data.classes, slopes.shape[2] + 1))
        table[:, 1:, 0] = full.beta[..., 0] - (slopes * full.centre).sum(axis=2)
        table[:, 1:, 1:] = slopes
        return table, refit

    @cached_property
    def _may_have_outliers(self) -> Flags:
        return may_have_outlying_cells(self.data.X)

    def _note_separation(self, datasets: Ints) -> Flags:
        """Warn that these datasets are separated. Flag for a refit those with possible outliers.

        An outlying cell can look like separation.
        """
        doubted = self._may_have_outliers[datasets] if len(datasets) else np.zeros(0, bool)
        self.warnings.update(dict.fromkeys(datasets[~doubted].tolist(), SEPARATION))
        return doubted
