"""The calibrated interval beside Wald and nested CV, on populations that it was not developed on.

python benchmarks/calibration.py [DATASETS]
"""

import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import simlib

CASES = {
    "digits: one pixel, ridge": (
        {"kind": "table", "name": "digits", "target": "pixel_3_4"},
        "ridge",
    ),
    "randhie: good health, logistic": (
        {"kind": "table", "name": "randhie", "target": "hlthg"},
        "logistic",
    ),
    "20% positives, logistic": ({"kind": "gaussian_classes", "prevalence": 0.2}, "logistic"),
    "20 features, LDA": ({"kind": "logistic", "features": 20, "signal": 3}, "lda"),
    "sine, 5-NN": ("sine", "knn"),
    "30 correlated features, ridge": (
        {"kind": "linear", "features": 30, "correlation": 0.5},
        "ridge",
    ),
    "outliers, least squares": (
        {"kind": "linear", "outlier_fraction": 0.05, "outlier_noise_scale": 4},
        "ols",
    ),
    "fair: rating, ridge": ({"kind": "table", "name": "fair"}, "ridge"),
    "randhie: visits, ridge": ({"kind": "table", "name": "randhie"}, "ridge"),
}
SCHEMES = [{"kind": "kfold", "interval": "wald"}, "nested_cv", "calibrated"]


def measure(name, n, datasets):
    data, learner = CASES[name]
    scenario = {"n": n, "data": data, "learners": learner, "schemes": SCHEMES, "resplit_every": 0}
    summary = simlib.run(scenario, datasets).summary
    return [*(100 * summary.coverage), summary.width_median[2] / summary.width_median[1]]


def line(name, n, values):
    return (
        f"| {name} | {n} | {' | '.join(f'{each:.1f}' for each in values[:3])} | {values[3]:.2f} |"
    )


if __name__ == "__main__":
    datasets = int(sys.argv[1]) if sys.argv[1:] else 500
    print("| population, learner | n | Wald | nested CV | calibrated | width / nested CV's |")
    print("|---|--:|--:|--:|--:|--:|")
    with ProcessPoolExecutor() as pool:
        jobs = {
            (name, n): pool.submit(measure, name, n, datasets) for name in CASES for n in (100, 300)
        }
        for (name, n), job in jobs.items():
            print(line(name, n, job.result()), flush=True)
    print(line("mean", "", np.mean([job.result() for job in jobs.values()], axis=0)))
