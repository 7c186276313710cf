# `simlib list` shows every kind and setting. `simlib check FILE` checks this file.
title: Which scheme suits my problem?
question: How well do holdout, k-fold and leave-one-out estimate the error of a small regression?
seed: 1
replicates: 1000

# A list where one value is expected is a sweep.
n: [30, 100, 300]
data: {kind: linear, features: 5, noise_sd: 1}
learners: [ols, {kind: knn, neighbors: 5}]
schemes:
  - {kind: holdout, test_fraction: 0.2}
  - {kind: kfold, folds: [2, 5, 10]}
  - loo
metrics: [mse]
