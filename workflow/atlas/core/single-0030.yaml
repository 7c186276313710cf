title: Single models on 30 rows
seed: 1
replicates: 60
resplit_every: 0
n: 30
data:
  - kind: random_table
    outcome: [regression, classification]
    number: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 21, 22, 23, 24, 25, 29, 30, 31, 32]
  - {kind: table, name: diabetes, target_sd: 1, label: diabetes}
  - {kind: table, name: fair, target: affairs, outcome: regression, target_sd: 1, label: affairs}
  - {kind: table, name: randhie, target_sd: 1, label: doctor visits}
  - {kind: table, name: breast_cancer, target: worst area, target_sd: 1, label: tumour area}
  - {kind: table, name: anes96, target: PID, outcome: regression, target_sd: 1, label: party leaning}
  - {kind: table, name: digits, target: pixel_4_4, outcome: regression, drop: [target], target_sd: 1,
     label: a pixel}
  - {kind: table, name: breast_cancer, label: breast cancer}
  - {kind: table, name: anes96, label: vote}
  - {kind: table, name: fair, target: religious, outcome: classification, label: religion}
  - {kind: table, name: randhie, target: idp, outcome: classification, label: deductible plan}
learners:
  - ridge
  - logistic
  - {kind: lasso, alpha: 0.03, label: lasso}
  - {kind: logistic, l1_ratio: 1, label: logistic lasso}
  - lda
  - knn
  - tree
schemes:
  - holdout
  - {kind: holdout, refit: false, interval: wald}
  - {kind: kfold, folds: [2, 3, 20]}
  - {kind: kfold, folds: 5, interval: fold_t}
  - {kind: kfold, folds: 10, interval: wald}
  - recommended
  - loo
  - {kind: kfold, folds: 5, repeats: 4, interval: corrected_t}
  - {kind: kfold, folds: 10, repeats: 2, interval: corrected_t}
  - {kind: kfold, folds: 5, repeats: 4, stratified: true}
  - {kind: corrected_kfold, repeats: 4}
  - {kind: shrunk_kfold, repeats: 4}
  - {kind: burman, folds: 5}
  - {kind: bootstrap, variant: oob, resamples: 10}
  - {kind: bootstrap, variant: 632plus, resamples: 20}
