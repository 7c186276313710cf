title: Does it matter what happens before the split?
question: >-
  Features are chosen by their link to the label, or merely standardised, either inside each split
  or once on the whole table. The labels are pure noise, so no model can beat a coin. Which steps
  leak, and by how much?
focus: bias
seed: 11
replicates: 1000
n: 50
data: {kind: gaussian_classes, shift: 0, features: [20, 100, 1000, 5000], fixed_counts: true, label: noise}
learners:
  - {kind: screened, learner: {kind: knn, neighbors: 1}, keep: 10, when: [before, inside]}
  - {kind: standardised, learner: {kind: knn, neighbors: 1}, when: before}
schemes: {kind: kfold, folds: 5, stratified: true}
