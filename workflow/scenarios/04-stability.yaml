title: Is leave-one-out the high-variance choice?
question: >-
  Textbooks warn that leave-one-out has low bias but high variance, because its fits are nearly
  identical. Does that hold for stable learners, for unstable ones, and with outliers?
focus: variance
seed: 4
replicates: 2000
n: [40, 200]
data:
  - {kind: linear, features: 10, label: linear signal}
  - kind: linear
    features: 10
    outlier_fraction: 0.05
    outlier_feature_scale: 10
    outlier_noise_scale: 10
    label: linear with outliers
  - {kind: logistic, features: 10, signal: 2, label: two classes}
learners: [ols, logistic, lda, {kind: knn, neighbors: [1, 5]}, tree]
schemes:
  - {kind: kfold, folds: [2, 3, 5, 10, 20]}
  - loo
  - resubstitution
