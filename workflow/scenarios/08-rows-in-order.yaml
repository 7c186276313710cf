title: What if the table is sorted?
question: >-
  Tables often arrive sorted, and some libraries do not shuffle by default. Then each fold is a
  stretch of the table unlike the rest. How large is the error?
focus: bias
seed: 8
replicates: 2000
n: 100
data:
  - {kind: linear, label: random order}
  - {kind: linear, sorted_by: outcome, label: sorted by outcome}
  - {kind: sine, sorted_by: first_feature, label: a sine sorted by x}
  - {kind: gaussian_classes, classes: 3, sorted_by: outcome, label: sorted by class}
learners: knn
schemes:
  - {kind: kfold, folds: [3, 10], shuffle: [false, true]}
