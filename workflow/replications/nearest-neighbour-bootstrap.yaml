title: The bootstrap of 1-NN on noise
seed: 1
replicates: 200
resplit_every: 0
n: 5000
data: {kind: gaussian_classes, shift: 0, features: 2}
learners: {kind: knn, neighbors: 1}
schemes: {kind: bootstrap, variant: [oob, 632, 632plus], resamples: 50}
