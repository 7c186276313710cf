title: How flexible should the model be?
question: >-
  A deeper tree fits its training rows ever better, but past some depth it learns their noise. Which
  estimate shows where that starts?
focus: flexibility
seed: 21
replicates: 2000
n: [50, 200]
data: {kind: sine, noise_sd: 0.5}
learners: {kind: tree, min_leaf: 1, max_depth: [1, 2, 3, 4, 5, 6, 8, 10, 14], label: decision tree}
schemes: [resubstitution, kfold]
