title: When does shuffling leak the future?
question: >-
  A model of a daily series is judged on the 50 days that follow. Shuffled folds train on days after
  the ones that they test. When does that matter, and do the schemes that respect time do better?
focus: bias
seed: 7
replicates: 2000
n: 200
data:
  - {kind: time_series, coefficients: [0.6, -0.2], label: a stable series}
  - {kind: time_series, coefficients: [0.6, -0.2], weekday: 1, label: a weekday effect}
  - {kind: time_series, coefficients: [0.6, -0.2], drift: 0.4, time_feature: true, label: a drifting level}
learners: [ols, knn]
schemes:
  - {kind: kfold, folds: 5, label: shuffled 5-fold}
  - {kind: blocked_kfold, folds: 5, gap: 5}
  - {kind: forward_chain, folds: 3}
  - {kind: forward_chain, folds: 3, window: 50}
  - last_block
