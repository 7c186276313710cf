title: My own kinds
plugins: [my_kinds.py]
replicates: 200
n: 30
data: [{kind: step, height: [1, 3]}, sine]
learners: [median, tree]
schemes: [{kind: subsample, size: 20}, loo]
metrics: [mse, misses]
