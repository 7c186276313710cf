source: Varma and Simon 2006, BMC Bioinformatics 7:91
notes: The step of their grid is not known, so the best tuning score fixes a direction and a rough size.
figures:
  - {cell: {n: 40}, values: {estimate: "0.417"}, rough: true}
  - {cell: {n: 40}, values: {truth: "0.5"}, exact: true}
