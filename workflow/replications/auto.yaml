title: The Auto data
plugins: [auto.py]
replicates: 1
resplit_every: 0
n: 392
data: auto
learners: {kind: polynomial, degree: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}
schemes: loo
