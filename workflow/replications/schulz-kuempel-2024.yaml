title: Schulz-Kümpel, Fischer et al. 2024
seed: 1
replicates: 500
resplit_every: 0
n: 100
data:
  - {kind: linear, features: 20, coefficients: [1, 1, 1, 1, 1], label: regression}
  - {kind: logistic, features: 20, coefficients: [1, 1, 1, 1, 1], label: classification}
learners: [ols, {kind: logistic, alpha: 0}]
schemes:
  - {kind: holdout, test_fraction: 0.33, interval: wald, label: holdout}
  - {kind: kfold, folds: 5, interval: wald, label: 5-fold Wald}
  - {kind: kfold, folds: 10, interval: wald, label: 10-fold Wald}
  - {kind: loo, interval: wald, label: leave-one-out Wald}
  - {kind: holdout, test_fraction: 0.1, repeats: 10, interval: corrected_t, label: corrected t}
  - {kind: five_by_two, label: 5x2}
  - {kind: nested_cv, folds: 5, repeats: 200, label: nested CV}
