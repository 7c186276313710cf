title: Bergmeir, Hyndman and Koo
seed: 1
replicates: 10000
resplit_every: 0
n: 137 # 140 points, less the three that have no lags
data: {kind: time_series, random_roots: 3, horizon: 60, judged_on: one_future}
learners: ols
schemes: [{kind: kfold, folds: 5, label: 5-fold}, loo, last_block]
metrics: rmse
