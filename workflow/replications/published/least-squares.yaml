source: A closed form
notes: >-
  With an intercept, p normal features, m training rows and unit noise, the expected error is
  (1 + 1/m) (m - 2) / (m - p - 2). Here p = 10, and K-fold trains on m = 60 (K - 1) / K rows.
figures:
  - {cell: {folds: 60}, values: {truth: "1.228472"}, exact: true}
  - {cell: {folds: 2}, values: {estimate: "1.607407"}, exact: true}
  - {cell: {folds: 3}, values: {estimate: "1.391071"}, exact: true}
  - {cell: {folds: 5}, values: {estimate: "1.304398"}, exact: true}
  - {cell: {folds: 10}, values: {estimate: "1.261023"}, exact: true}
  - {cell: {folds: 60}, values: {estimate: "1.233321"}, exact: true}
