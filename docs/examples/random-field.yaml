title: Do clustered samples need spatial folds?
question: The map is for the whole square, but the rows come in ten tight clusters.
plugins: [random_field.py]
focus: bias
replicates: 300
n: 100
data: field
learners: {kind: knn, neighbors: 1}
schemes: [kfold, spatial_blocks]
