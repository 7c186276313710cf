source: Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, section 7.11
notes: >-
  These are limits for large n, and ours are at n = 5,000. The .632+ estimate caps the out-of-bag
  error at the no-information rate, so chance pulls it down further than up. Its shortfall from one
  half shrinks only as 1 / sqrt(n).
figures:
  - {cell: {variant: oob}, values: {truth: "0.5", estimate: "0.5"}, exact: true}
  - {cell: {variant: "632"}, values: {estimate: "0.316"}, exact: true}
  - {cell: {variant: 632plus}, values: {estimate: "0.5"}, exact: true}
