title: Pool the folds, or average them?
question: >-
  AUC and R² are not means over rows, so it matters whether the held-out rows are scored together or
  fold by fold. Which way goes wrong for which metric?
focus: bias
seed: 14
replicates: 2000
n: 100
data:
  - {kind: gaussian_classes, prevalence: 0.05, shift: 0.15, label: AUC with 5% positives}
  - {kind: gaussian_classes, shift: 0.15, label: AUC with equal classes}
  - {kind: linear, label: R² of a linear signal}
learners: [logistic, ols]
schemes:
  - {kind: kfold, folds: [5, 20], average: [pooled, folds]}
  - {kind: loo, average: pooled}
metrics: [auc, r2]
