"""The data of the explorer's class view: the distribution of the estimates for each K and n."""

import numpy as np
import pandas as pd

from simlib.results.result import Result

EDGES = np.arange(-20, 31) / 20  # of estimate minus truth, as a share of the mean truth


def spreads(result: Result) -> pd.DataFrame:
    """Return a histogram of estimate minus truth for each K and n, with its mean, SD and RMSE.

    The end bins hold all that lies beyond them. For leave-one-out, K is "n".
    """
    rows = result.replicates
    by_cell = (rows.estimate - rows.truth).groupby([rows.n, rows.scheme])
    kinds = {each["label"]: each["kind"] for each in result.record["entries"]["scheme"]}
    found = []
    for cell in result.summary.query("fold_count > 0").to_dict("records"):
        errors = by_cell.get_group((cell["n"], cell["scheme"])).dropna() / cell["truth"]
        found.append(
            {
                "title": result.record["title"],
                "K": "n" if kinds[cell["scheme"]] == "loo" else f"{cell['fold_count']:.0f}",
                "n": cell["n"],
                "bias": errors.mean(),
                "sd": errors.std(),
                "rmse": (errors**2).mean() ** 0.5,
                "counts": np.histogram(errors.clip(EDGES[0], EDGES[-1]), EDGES)[0].tolist(),
            }
        )
    return pd.DataFrame(found)
