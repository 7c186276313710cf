source: Bengio and Grandvalet 2004, Journal of Machine Learning Research 5, figure 5
notes: >-
  Values are read from the figure's vector coordinates. We do not know how many datasets are behind
  them, so their own Monte Carlo error is taken as zero, which makes the comparison stricter.
figures:
  - {cell: {data: no outliers, folds: 2}, values: {variance: "0.2019"}}
  - {cell: {data: no outliers, folds: 3}, values: {variance: "0.0951"}}
  - {cell: {data: no outliers, folds: 5}, values: {variance: "0.0611"}}
  - {cell: {data: no outliers, folds: 10}, values: {variance: "0.0487"}}
  - {cell: {data: no outliers, folds: 20}, values: {variance: "0.0440"}}
  - {cell: {data: no outliers, folds: 40}, values: {variance: "0.0419"}}
  - {cell: {data: no outliers, folds: 120}, values: {variance: "0.0407"}}
  - {cell: {data: outliers, folds: 2}, values: {variance: "2.05"}}
  - {cell: {data: outliers, folds: 3}, values: {variance: "1.56"}}
  - {cell: {data: outliers, folds: 5}, values: {variance: "1.52"}}
  - {cell: {data: outliers, folds: 10}, values: {variance: "1.57"}}
  - {cell: {data: outliers, folds: 20}, values: {variance: "1.63"}}
  - {cell: {data: outliers, folds: 40}, values: {variance: "1.64"}}
  - {cell: {data: outliers, folds: 120}, values: {variance: "1.66"}}
