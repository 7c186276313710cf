title: Other metrics
seed: 1
replicates: 20
resplit_every: 0
n: [30, 100, 300]
data:
  - kind: random_table
    outcome: [regression, classification]
    number: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]
learners:
  - ridge
  - logistic
  - knn
  - tree
schemes:
  - holdout
  - {kind: kfold, folds: [2, 3, 5, 10, 20]}
  - recommended
metrics: [mae, r2, brier, auc]
