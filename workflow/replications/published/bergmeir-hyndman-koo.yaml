source: Bergmeir, Hyndman and Koo, working paper, table 1
datasets: 1000
notes: >-
  The law of the roots is inferred from a follow-up study's code. The figure for the last block is
  used only for its order: it should be the largest.
figures:
  - {cell: {scheme: 5-fold}, values: {error_mean_absolute: "0.090"}}
  - {cell: {scheme: loo}, values: {error_mean_absolute: "0.090"}}
  - {cell: {scheme: last_block}, values: {error_mean_absolute: "0.158"}, rough: true}
