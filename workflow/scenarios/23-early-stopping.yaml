title: May early stopping watch the test fold?
question: >-
  Boosting stops when its loss on some held-out rows no longer falls, and the test fold is already
  there to be watched. How much does that flatter the estimate, against stopping on a split of the
  training rows, or not stopping at all?
focus: bias
seed: 23
replicates: 600
n: 100
data:
  - {kind: linear, features: 5, label: numbers}
  - {kind: logistic, features: 5, signal: 1.5, label: classes}
learners:
  - {kind: boosting, early_stopping: test_fold, label: stopping on the test fold}
  - {kind: boosting, early_stopping: inner, label: stopping on an inner split}
  - {kind: boosting, label: no stopping}
schemes: {kind: kfold, folds: 10}
