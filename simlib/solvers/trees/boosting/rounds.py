"""The rounds of gradient boosting (Friedman 2001, algorithms 2, 5 and 6), and when they stop."""

import math
from typing import NamedTuple

import numpy as np

from simlib.compiling.decorators import kernel, leaf, routine
from simlib.compiling.simd.exponential import exp
from simlib.compiling.simd.lanes import WIDTH, load, load_one, spread, store, where_less
from simlib.compiling.simd.tiles import aligned_zeros, clear
from simlib.core.arrays import Floats, Ints
from simlib.core.predictions import LEAST_PROBABILITY
from simlib.solvers.trees.boosting.lane_tree import add_tree
from simlib.solvers.trees.boosting.state import Rules, Trees, Work, allocate
from simlib.solvers.trees.tree_data import TIE, Rows


class Table(NamedTuple):
    """A batch of datasets. A model has one score, or with more than two classes one for each."""

    columns: Floats  # datasets x features x rows
    order: Rows  # datasets x (each feature's rows from low to high, end to end)
    targets: Floats  # datasets x scores x rows: y, or whether the row has that class


class Jobs(NamedTuple):
    """The models to fit, with those of one dataset adjacent."""

    dataset: Ints
    weights: Ints  # jobs x rows, in training
    validation: Ints  # likewise, in the loss that stops the rounds; empty if nothing does
    start: Floats  # jobs x scores, before the first round
    test_start: Ints  # as in `Splits`
    test_rows: Ints


class Answers(NamedTuple):
    """The test rows' scores and the rounds used, for each of several limits on the rounds."""

    limits: Ints  # rising
    scores: Floats  # limits x test rows x scores
    rounds: Ints  # limits x jobs: how many the model has


class _Fitting(NamedTuple):
    """The state of the jobs that run together, with a column for each."""

    start: Floats  # for each score
    added: Floats  # by the trees, for each score and row
    residual: Floats  # likewise
    running: Floats  # 1 or 0
    least_loss: Floats


@kernel
def boost(table: Table, jobs: Jobs, rules: Rules, answers: Answers, kept: Trees) -> None:
    """Fit every job and fill `answers`. With one job a dataset, its trees can go into `kept`."""
    _, scores, n = table.targets.shape
    work = allocate(table.columns.shape[1], n)
    state = _Fitting(
        aligned_zeros(scores, WIDTH),
        aligned_zeros(scores * n, WIDTH),
        aligned_zeros(scores * n, WIDTH),
        aligned_zeros(1, WIDTH),
        aligned_zeros(1, WIDTH),
    )
    first = 0
    while first < len(jobs.dataset):
        lanes, most = 1, min(WIDTH, len(jobs.dataset) - first)
        while lanes < most and jobs.dataset[first + lanes] == jobs.dataset[first]:
            lanes += 1
        _begin(state, work, table, jobs, first, lanes, rules)
        _run(state, work, table, jobs, first, lanes, rules, answers, kept)
        first += lanes


@leaf
def _begin(
    state: _Fitting, work: Work, table: Table, jobs: Jobs, first: int, lanes: int, rules: Rules
) -> None:
    order, scores = table.order[jobs.dataset[first]], len(state.start)
    for k in range(len(order)):
        work.lists[k] = order[k]
    clear(state.added)
    clear(state.running)
    for lane in range(lanes):
        job, present = first + lane, 0
        for row in range(len(work.weight)):
            work.weight[row, lane] = jobs.weights[job, row]
        for k in range(scores):
            state.start[k, lane] = jobs.start[job, k]
            present += jobs.start[job, k] > -np.inf
        work.step[0, lane] = rules.rate * ((present - 1) / present if scores > 1 else 1.0)
        state.running[0, lane], state.least_loss[0, lane] = 1.0, np.inf


@leaf
def _run(
    state: _Fitting,
    work: Work,
    table: Table,
    jobs: Jobs,
    first: int,
    lanes: int,
    rules: Rules,
    answers: Answers,
    kept: Trees,
) -> None:
    b, limit, unfinished = jobs.dataset[first], 0, lanes
    columns, targets = table.columns[b], table.targets[b]
    scores, n = targets.shape
    _find_residuals(state, targets, rules.classes)
    for done in range(1, answers.limits[-1] + 1):
        for k in range(scores):
            added, residual = state.added[k * n : (k + 1) * n], state.residual[k * n : (k + 1) * n]
            at = b, (done - 1) * scores + k
            add_tree(added, residual, columns, load(state.running, 0), rules, work, kept, at)
        _find_residuals(state, targets, rules.classes)
        limit += done > answers.limits[limit]
        for lane in range(lanes):
            job = first + lane
            if not len(jobs.validation):
                if done == answers.limits[limit]:
                    _answer(answers, limit, done, jobs, job, state, lane)
            elif state.running[0, lane]:
                loss = _loss(state.residual, lane, jobs.validation[job], targets, rules.classes)
                if done == 1 or loss < state.least_loss[0, lane] * (1 - TIE):
                    state.least_loss[0, lane] = loss
                    _answer(answers, limit, done, jobs, job, state, lane)
                elif done - answers.rounds[limit, job] >= rules.patience:
                    state.running[0, lane] = 0.0
                    unfinished -= 1
        if not unfinished:
            break


@routine
def _find_residuals(state: _Fitting, targets: Floats, classes: int) -> None:
    """The loss's negative gradient: each target less its predicted mean.

    For a row's own class that is the others' probability, since 1 - p loses its digits near 1.
    """
    one, start = spread(1.0), load(state.start, 0)
    for row in range(targets.shape[1]):
        y, added = load_one(targets, row), load(state.added, row * WIDTH)
        if not classes:
            store(state.residual, row * WIDTH, (y - start) - added)
        elif classes == 2:
            against = exp(spread(0.0) - (start + added))
            store(state.residual, row * WIDTH, (y * against - (one - y)) / (one + against))
        else:
            _softmax_residuals(state, targets, row)


@leaf
def _softmax_residuals(state: _Fitting, targets: Floats, row: int) -> None:
    (classes, n), residual, own = targets.shape, state.residual, _own_score(targets, row)
    highest = spread(-np.inf)
    total = others = spread(0.0)
    for k in range(classes):
        score = load(state.start, k * WIDTH) + load(state.added, (k * n + row) * WIDTH)
        store(residual, (k * n + row) * WIDTH, score)
        highest = where_less(highest, score, score, highest)
    for k in range(classes):
        score = load(residual, (k * n + row) * WIDTH)
        odds = where_less(spread(-np.inf), score, exp(score - highest), spread(0.0))
        store(residual, (k * n + row) * WIDTH, spread(0.0) - odds)
        total = total + odds
        others = others if k == own else others + odds
    store(residual, (own * n + row) * WIDTH, others)
    for k in range(classes):
        store(residual, (k * n + row) * WIDTH, load(residual, (k * n + row) * WIDTH) / total)


@leaf
def _own_score(targets: Floats, row: int) -> int:
    """The index of the score of the row's class, or 0 if the model has only one score."""
    k = 0
    while k < len(targets) - 1 and not targets[k, row]:
        k += 1
    return k


@routine
def _loss(residual: Floats, lane: int, validation: Ints, targets: Floats, classes: int) -> float:
    """One lane's summed squared error or log loss, over the rows that decide when to stop."""
    n, total = targets.shape[1], 0.0
    for row in range(n):
        if validation[row]:
            gap = abs(residual[_own_score(targets, row) * n + row, lane])
            loss = -math.log1p(-min(gap, 1 - LEAST_PROBABILITY)) if classes else gap * gap
            total += validation[row] * loss
    return total


@routine
def _answer(
    answers: Answers, limit: int, done: int, jobs: Jobs, job: int, state: _Fitting, lane: int
) -> None:
    """Record the model so far as the answer for this limit on the rounds and all higher ones."""
    n = jobs.weights.shape[1]
    for each in range(limit, len(answers.limits)):
        answers.rounds[each, job] = done
        for slot in range(jobs.test_start[job], jobs.test_start[job + 1]):
            for k in range(len(state.start)):
                added = state.added[k * n + jobs.test_rows[slot], lane]
                answers.scores[each, slot, k] = state.start[k, lane] + added
