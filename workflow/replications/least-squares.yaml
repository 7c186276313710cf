title: The expected error of least squares
seed: 1
replicates: 20000
n: 60
data: {kind: linear, features: 10}
learners: ols
schemes: {kind: kfold, folds: [2, 3, 5, 10, 60]}
