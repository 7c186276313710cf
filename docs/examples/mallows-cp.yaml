title: Can Mallows' Cp replace leave-one-out?
question: Cp takes one fit, but is for new outcomes at the same features. What does that cost?
plugins: [mallows_cp.py]
focus: bias
replicates: 2000
n: [30, 60, 120]
data: {kind: linear, features: 8}
learners: ols
schemes: [mallows_cp, loo]
