title: Screening before splitting
seed: 1
replicates: 500
n: 50
data: {kind: gaussian_classes, features: 5000, shift: 0, fixed_counts: true}
learners:
  kind: screened
  learner: {kind: knn, neighbors: 1}
  keep: 100
  by: [signed, strength]
  when: [before, inside]
  label: 1-NN
schemes: {kind: kfold, folds: 5, stratified: true}
