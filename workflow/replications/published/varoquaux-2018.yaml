source: Varoquaux 2018; the result table of GaelVaroquaux/cross_validation_failure
datasets: 10000
notes: The source gives accuracies of 0.6461 and 0.7079, which stand here as error rates.
figures:
  - {cell: {n: 30}, values: {truth: "0.3539", error_sd: "0.1137", coverage: "0.834"}}
  - {cell: {n: 100}, values: {truth: "0.2921", error_sd: "0.0608", coverage: "0.847"}}
