title: Two equally likely classes that the features say nothing about
seed: 1
replicates: 6000
resplit_every: 0
n: [30]
data:
  - {kind: gaussian_classes, shift: 0, features: 5}
learners:
  - baseline
  - logistic
  - {kind: logistic, l1_ratio: 1, label: logistic lasso}
  - lda
  - {kind: knn, neighbors: [1, 5]}
  - {kind: tree, min_leaf: [1, 5]}
  - {kind: forest, trees: 15, min_leaf: 1, label: forest}
  - {kind: boosting, rounds: 25, rate: 0.3, label: boosting}
schemes:
  - kfold
  - {kind: kfold, stratified: true}
  - recommended
