title: Varoquaux 2018
seed: 1
replicates: 500
n: [30, 100]
data: {kind: gaussian_classes, features: 300, shift: 0.0666666667}
learners: {kind: sklearn, estimator: sklearn.svm.LinearSVC, params: {C: 1}}
schemes: {kind: loo, interval: wald}
