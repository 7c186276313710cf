"""The logistic optimum by plain Newton steps in 90-digit decimals, which nothing can swamp."""

from decimal import Decimal, localcontext

import numpy as np

decimals = np.vectorize(lambda value: Decimal(float(value)), otypes=[object])
exp = np.vectorize(lambda value: max(value, Decimal(-500)).exp(), otypes=[object])


def chances(logits):
    odds = exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def solve(A, b):
    table = np.column_stack([A, b])
    for j in range(len(b)):
        row = table[j] / table[j, j]
        table -= np.outer(table[:, j], row)
        table[j] = row
    return table[:, -1]


def precise_probabilities(X, y, X_test, classes, alpha):
    with localcontext(prec=90):
        design, queries = (decimals(np.c_[np.ones(len(each)), each]) for each in (X, X_test))
        size, own = design.shape[1], decimals(np.eye(classes)[y])
        coupling = decimals(np.eye(classes - 1)) - (1 / Decimal(classes) if classes > 2 else 0)
        penalty = np.kron(coupling, decimals(alpha * np.diag(np.arange(size) > 0)))

        def logits(rows, beta):
            return np.c_[decimals(np.zeros(len(rows))), rows @ beta.reshape(-1, size).T]

        def gradient(beta):
            chance = chances(logits(design, beta))
            return ((chance - own)[:, 1:].T @ design).ravel() + penalty @ beta, chance[:, 1:]

        beta = decimals(np.zeros(len(penalty)))
        slope, chance = gradient(beta)
        for _ in range(3000):
            blocks = [
                [design.T * (chance[:, a] * (int(a == c) - chance[:, c])) @ design for c in others]
                for others in [range(classes - 1)]
                for a in others
            ]
            step = -solve(np.block(blocks) + penalty, slope)
            move = np.abs(logits(design, step)).max()
            if move < 1e-9:
                return chances(logits(queries, beta + step)).astype(float)
            slope, chance = gradient(beta + step)
            while move > 0.5 and slope @ step > 0:
                step, move = step / 2, move / 2
                slope, chance = gradient(beta + step)
            beta = beta + step
    raise AssertionError("no optimum")
