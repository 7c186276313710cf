source: James, Witten, Hastie and Tibshirani, An Introduction to Statistical Learning, chapter 5
notes: Leave-one-out MSE of miles per gallon on a polynomial in horsepower. Nothing here is random.
figures:
  - {cell: {degree: 1}, values: {estimate: "24.23151"}}
  - {cell: {degree: 2}, values: {estimate: "19.24821"}}
  - {cell: {degree: 3}, values: {estimate: "19.33498"}}
  - {cell: {degree: 4}, values: {estimate: "19.42443"}}
  - {cell: {degree: 5}, values: {estimate: "19.03321"}}
  - {cell: {degree: 6}, values: {estimate: "18.97864"}}
  - {cell: {degree: 7}, values: {estimate: "18.83305"}}
  - {cell: {degree: 8}, values: {estimate: "18.96115"}}
  - {cell: {degree: 9}, values: {estimate: "19.06863"}}
  - {cell: {degree: 10}, values: {estimate: "19.49093"}}
