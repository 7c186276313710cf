# A pooled figure's error comes mostly from the choice of populations, so more of them run cheaply.
title: More populations, with 10-fold and the recommended scheme only
seed: 1
replicates: [20, 15]
resplit_every: 0
n: [300, 1000]
data:
  - kind: random_table
    outcome: [regression, classification]
    number: [51, 52, 53, 54, 55, 56, 57, 58]
learners:
  - ridge
  - logistic
  - {kind: lasso, alpha: 0.03, label: lasso}
  - {kind: logistic, l1_ratio: 1, label: logistic lasso}
  - lda
  - knn
  - tree
schemes:
  - {kind: kfold, folds: 10, interval: wald}
  - recommended
