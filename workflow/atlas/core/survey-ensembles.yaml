title: Ensembles on more populations, with 10-fold and the recommended scheme only
seed: 1
replicates: 20
resplit_every: 0
n: 100
data:
  - kind: random_table
    outcome: [regression, classification]
    number: [51, 52, 53, 54, 55, 56, 57, 58]
  - {kind: table, name: fair, target: affairs, outcome: regression, target_sd: 1, label: affairs}
  - {kind: table, name: breast_cancer, target: worst area, target_sd: 1, label: tumour area}
  - {kind: table, name: digits, target: pixel_4_4, outcome: regression, drop: [target], target_sd: 1,
     label: a pixel}
  - {kind: table, name: randhie, target: idp, outcome: classification, label: deductible plan}
learners:
  - {kind: forest, trees: 15, min_leaf: 1, label: forest}
  - {kind: boosting, rounds: 25, rate: 0.3, label: boosting}
schemes:
  - {kind: kfold, folds: 10, interval: wald}
  - recommended
