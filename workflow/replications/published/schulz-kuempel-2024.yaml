source: >-
  Schulz-Kümpel, Fischer et al., arXiv 2409.18836; results/ci_aggr.rds at commit 9676cef0 of
  slds-lmu/paper_2023_ci_for_ge, which predates the paper
datasets: 500
figures:
  - {cell: {data: regression, scheme: holdout}, values: {truth: "1.269"}}
  - {cell: {data: regression, scheme: holdout}, values: {coverage: "0.888", width: "1.358", bias: "0.205", sd: "0.401"}}
  - {cell: {data: regression, scheme: 5-fold Wald}, values: {coverage: "0.864", width: "0.738", bias: "0.084", sd: "0.233"}}
  - {cell: {data: regression, scheme: 10-fold Wald}, values: {coverage: "0.884", width: "0.711", bias: "0.033", sd: "0.213"}}
  - {cell: {data: regression, scheme: leave-one-out Wald}, values: {coverage: "0.876", width: "0.689", bias: "-0.005", sd: "0.197"}}
  - {cell: {data: regression, scheme: corrected t}, values: {coverage: "0.918", width: "1.102", bias: "0.041", sd: "0.276"}}
  - {cell: {data: regression, scheme: 5x2}, values: {coverage: "0.792", width: "1.761", bias: "0.485", sd: "0.473"}}
  - {cell: {data: regression, scheme: nested CV}, values: {coverage: "0.982", width: "1.420", bias: "-0.029", sd: "0.194"}}
  - {cell: {data: classification, scheme: holdout}, values: {truth: "0.2668"}}
  - {cell: {data: classification, scheme: holdout}, values: {coverage: "0.898", width: "0.312", bias: "0.038", sd: "0.085"}}
  - {cell: {data: classification, scheme: 5-fold Wald}, values: {coverage: "0.892", width: "0.176", bias: "0.019", sd: "0.050"}}
  - {cell: {data: classification, scheme: 10-fold Wald}, values: {coverage: "0.918", width: "0.175", bias: "0.011", sd: "0.045"}}
  - {cell: {data: classification, scheme: leave-one-out Wald}, values: {coverage: "0.910", width: "0.173", bias: "0.005", sd: "0.047"}}
  - {cell: {data: classification, scheme: corrected t}, values: {coverage: "0.940", width: "0.278", bias: "0.014", sd: "0.059"}}
  - {cell: {data: classification, scheme: 5x2}, values: {coverage: "0.836", width: "0.341", bias: "0.068", sd: "0.080"}}
  - {cell: {data: classification, scheme: nested CV}, values: {coverage: "0.978", width: "0.251", bias: "0.003", sd: "0.041"}}
