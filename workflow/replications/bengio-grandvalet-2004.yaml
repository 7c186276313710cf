title: Bengio and Grandvalet 2004
seed: 1
replicates: 20000
resplit_every: 0
n: 120
data:
  # Every coefficient is sqrt(3 / 30).
  - {kind: linear, features: 30, signal: 1.7320508076, label: no outliers}
  # With c = 5.95, every coefficient is sqrt(3 / (30 c)), and the noise variance is 1 / c.
  - kind: linear
    features: 30
    signal: 0.7100716025
    noise_sd: 0.4099600308
    outlier_fraction: 0.05
    outlier_feature_scale: 10
    outlier_noise_scale: 10
    label: outliers
learners: {kind: ols, intercept: false}
schemes: {kind: kfold, folds: [2, 3, 5, 10, 20, 40, 120]}
