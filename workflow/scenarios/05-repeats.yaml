title: What do repeating and stratifying buy?
question: >-
  Repeating a scheme averages away the luck of the split, but not the luck of the data. Stratifying
  costs nothing. For a given number of fits, what is the best way to spend them?
focus: cost
seed: 5
replicates: 2000
resplit_every: 2
n: 100
data: {kind: gaussian_classes, features: 5, shift: 0.4, prevalence: 0.3, label: two classes}
learners: [logistic, knn, tree]
schemes:
  - {kind: holdout, test_fraction: 0.2, repeats: [1, 10, 50], stratified: [false, true]}
  - {kind: kfold, folds: [5, 10], repeats: [1, 2, 10], stratified: [false, true]}
  - loo
