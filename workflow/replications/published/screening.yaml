source: Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, section 7.10.2
datasets: 50
notes: >-
  The book keeps the features with the highest correlation, which we read as signed. By absolute
  correlation the leak is larger still; that row is marked as rough.
figures:
  - {cell: {by: signed, when: before}, values: {estimate: "0.03"}}
  - {cell: {by: signed, when: before}, values: {truth: "0.5"}, exact: true}
  - {cell: {by: signed, when: inside}, values: {estimate: "0.50"}}
  - {cell: {by: strength, when: before}, values: {estimate: "0.03"}, rough: true}
