name: simlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  # conda-forge has no Snakemake. Pinned versions give the same numbers as `make` does.
  - pip:
      - --constraint constraints.txt
      - numpy
      - scipy
      - statsmodels
      - pandas
      - matplotlib
      - snakemake
      - --editable .[dev]
