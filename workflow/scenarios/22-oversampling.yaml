title: May I oversample before splitting?
question: >-
  One row in ten is positive, so the rare class is filled up with copies, or with SMOTE's points
  between its rows. If that comes first, a test row's twin is among the training rows. How much does
  it flatter the AUC?
focus: bias
seed: 22
replicates: 500
n: 150
data: {kind: logistic, features: 10, prevalence: 0.1, auc: 0.75, label: 10% positives}
learners:
  - {kind: oversampled, learner: [logistic, tree], method: [copies, smote], when: [before, inside]}
schemes: {kind: kfold, folds: 5, stratified: true}
metrics: auc
