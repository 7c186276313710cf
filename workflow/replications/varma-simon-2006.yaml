title: Varma and Simon 2006
seed: 1
replicates: 60
n: 40
data: {kind: gaussian_classes, features: 6000, shift: 0, fixed_counts: true}
learners:
  kind: tuned
  inner: loo
  candidates:
    kind: screened
    keep: 3
    learner:
      kind: sklearn
      estimator: sklearn.svm.SVC
      # 2^-5 to 2^15 in five steps, and 2^-15 to 2^3 in four.
      params: {C: [0.03125, 1, 32, 1024, 32768], gamma: [0.000030517578125, 0.001953125, 0.125, 8]}
schemes: inner_score
