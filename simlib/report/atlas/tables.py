"""An atlas's tables, as the pages show them."""

import math
from typing import Any

import pandas as pd

from simlib.report.atlas import coverage, pooled
from simlib.report.atlas.coverage import ADEQUATE, Coverage
from simlib.report.atlas.design import RECOMMENDED, TEN
from simlib.report.atlas.headline import SCORES, Headline
from simlib.report.atlas.pooled import METRICS, SETTING, Atlas, Parts, by_metric, of
from simlib.report.atlas.standing import OVER_TEN, Standing
from simlib.report.atlas.verdicts import Verdicts
from simlib.report.blocks import Table
from simlib.report.measured import SMALL_BIAS
from simlib.report.setting import rows_of
from simlib.report.tabulation import FineShare, Points, Share, table_of
from simlib.report.wording import capitalised, digits

_WORDS = {"HOLDS": "holds", "UNCLEAR": "unclear", "FAILS": "REFUTED"}


def how_far_off(misses: pd.Series) -> Table:
    sizes, rows = sorted(misses.index.unique("n")), []
    for (metric, scheme), own in misses.groupby(["metric", "scheme"], sort=False):
        name, unit = SCORES[str(metric)]
        found = own.droplevel(["metric", "scheme"]).reindex(sizes)
        kind = "recommended" if scheme == RECOMMENDED else "one holdout"
        rows.append(
            {"Score": f"{capitalised(name)}, in {unit}", "Scheme": kind}
            | {f"{n:,} rows": Points(miss) for n, miss in found.items()}
        )
    caption = (
        "The typical distance between an estimated score and the true score. It is the "
        "RMSE in the median setting. A point is 0.01, and a percentage is of the true value. The "
        "holdout tests a fifth of the rows. The populations differ between columns. A dash marks "
        "what was not run."
    )
    return table_of("how-far-off", caption, rows, 2)


def robustness(headlines: dict[str, Headline]) -> Table:
    """Return the headline figures, with a column for each of these parts of an atlas."""
    rows: dict[str, dict[str, Any]] = {}
    for title, found in headlines.items():
        column = {
            "Populations": found.populations,
            f"Recommended: {OVER_TEN}": found.ratio,
            f"One holdout: {OVER_TEN}": found.holdout_ratio,
            "Recommended interval: coverage": FineShare(found.coverage),
            "Usual interval: coverage": FineShare(found.usual_coverage),
        }
        if "mse" in found.misses.index:
            misses = found.misses["mse"][RECOMMENDED].items()
            column |= {f"Typical miss in MSE, n = {n:,}": Share(miss) for n, miss in misses}
        for name, value in column.items():
            row = rows.setdefault(name, {"Figure": name} | dict.fromkeys(headlines, math.nan))
            row[title] = value
    caption = "The main figures for MSE and error rate, with and without those populations."
    return table_of("robustness", caption, list(rows.values()))


def _standing(standing: Standing) -> dict[str, Any]:
    return {
        "Settings": len(standing.cells),
        OVER_TEN: standing.ratio,
        "Lower in": Share(standing.closer),
        "Median bias": Share(standing.cells.bias.median()),
        "Clearly worse": len(standing.worse),
        "Clearly optimistic": len(standing.optimistic),
    }


def schemes(atlas: Atlas) -> Table:
    cells = atlas.contest
    standings = {scheme: Standing.of(cells, scheme) for scheme in cells.scheme.unique()}
    rows = [
        {"Scheme": scheme, "Fits": "n" if fits.nunique() > 3 else f"{fits.median():g}"}
        | {"100 rows are worth": digits(100 * standing.worth.value, 0)}
        | _standing(standing)
        for scheme, standing in sorted(standings.items(), key=lambda each: each[1].ratio.value)
        for fits in [standing.cells.fits]
    ]
    caption = (
        "Every scheme on the same datasets, for MSE and error rate. A stratified scheme ran only "
        "for error rate, so do not compare its row with the others. The ratio is a geometric "
        "mean, and its standard error is for other populations like these."
    )
    return table_of("schemes", caption, rows, shown=["Scheme", "Fits", OVER_TEN, "Median bias"])


def _rule(name: str, caption: str, heading: str, parts: Parts) -> Table:
    rows = [{heading: k} | _standing(Standing.of(part, RECOMMENDED)) for k, part in parts.items()]
    caption += (
        " The last two columns count the settings where, by three Monte Carlo errors, its RMSE is "
        f"above 10-fold's, or it is optimistic by over {SMALL_BIAS:.0%}."
    )
    shown = [heading, "Settings", OVER_TEN, "Clearly worse", "Clearly optimistic"]
    return table_of(name, caption, rows, shown=shown)


def rule(atlas: Atlas) -> Table:
    cells = of(atlas.main, RECOMMENDED)
    parts = (
        pooled.overall(cells) | by_metric(cells) | pooled.by_size(cells) | pooled.by_learner(cells)
    )
    caption = "The recommended scheme, for MSE and error rate."
    return _rule("recommended", caption, "Settings of", parts)


def other_metrics(atlas: Atlas) -> Table:
    parts = by_metric(atlas.cells[~atlas.cells.metric.isin(atlas.main.metric)], sort=False)
    return _rule("metrics", "The recommended scheme for other metrics.", "Metric", parts)


def misses(atlas: Atlas) -> Table:
    standing = Standing.of(atlas.main, RECOMMENDED)
    cells = pd.concat([standing.worse, standing.optimistic]).drop_duplicates(SETTING)
    cells = cells.merge(of(atlas.main, TEN)[[*SETTING, "bias"]], on=SETTING, suffixes=("", "_ten"))
    rows = [
        {
            "Setting": f"{cell.data}, {cell.learner}, n = {cell.n:,}",
            "Metric": METRICS[cell.metric],
            OVER_TEN: cell.measured("ratio"),
            "Bias": Share(cell.bias),
            "10-fold's bias": Share(cell.bias_ten),
            "2-fold over 10-fold": cell.steepness,
        }
        for cell in rows_of(cells.sort_values("ratio", ascending=False))
    ]
    caption = "The settings where the recommended scheme is clearly worse, or clearly optimistic."
    return table_of("losses", caption, rows, 2, ["Setting", OVER_TEN, "Bias"])


def _covering(cells: pd.DataFrame) -> dict[str, Any]:
    every, real = Coverage(cells), Coverage(cells[cells.real])
    return {
        "Settings": len(cells),
        "Coverage": FineShare(every.mean.value),
        "Width": every.width,
        "Inadequate": FineShare(every.poor),
        "Coverage on real tables": FineShare(real.mean.value),
        "Width on real tables": real.width,
        "Inadequate on real tables": FineShare(real.poor),
    }


def _intervals(name: str, caption: str, heading: str, parts: Parts) -> Table:
    rows = [{heading: key} | _covering(part) for key, part in parts.items()]
    caption += (
        " Coverage is a mean over settings. Width is the median ratio to the ideal width, which is "
        "that of the central 95% of estimate minus truth. “Inadequate” is the share of settings "
        f"whose coverage is under {ADEQUATE:.1%} by three Monte Carlo errors."
    )
    return table_of(name, caption, rows, shown=[heading, "Coverage", "Width", "Inadequate"])


def intervals(cells: pd.DataFrame) -> Table:
    caption, parts = "The recommended scheme's 95% interval.", coverage.by_target(cells)
    return _intervals("intervals", caption, "Interval for", {"all": cells} | parts)


def intervals_in_parts(cells: pd.DataFrame) -> Table:
    caption = "The recommended scheme's 95% interval, over all metrics."
    parts = pooled.by_size(cells) | pooled.by_learner(cells)
    return _intervals("intervals-by-size", caption, "Settings of", parts)


def _beside(cells: pd.DataFrame) -> dict[str, Any]:
    return {
        "Settings": len(cells),
        "Coverage": FineShare(cells.coverage.mean()),
        "Our coverage": FineShare(cells.coverage_ours.mean()),
        "Width ratio": float((cells.width_ours / cells.width).median()),
    }


def rivals(others: Parts) -> Table:
    rows = [
        {"Interval": k, "Fits": int(own.fits.min())} | _beside(own) for k, own in others.items()
    ]
    caption = (
        "Other 95% intervals, each beside the recommended one on the same datasets. Coverage is a "
        "mean over settings. The width ratio is the median of our width over the other's."
    )
    shown = ["Interval", "Fits", "Coverage", "Our coverage", "Width ratio"]
    return table_of("other-intervals", caption, rows, shown=shown)


def rivals_in_parts(others: Parts) -> Table:
    rows = [
        {"Interval": name, "For": target} | _beside(part)
        for name, cells in others.items()
        for target, part in ({"real tables": cells[cells.real]} | coverage.by_target(cells)).items()
        if len(part) and " in " not in target
    ]
    caption = "Other 95% intervals beside ours, by metric, and on the real tables alone."
    shown = ["Interval", "For", "Coverage", "Our coverage", "Width ratio"]
    return table_of("other-intervals-by-metric", caption, rows, 2, shown)


def winners(atlas: Atlas) -> Table:
    cells = atlas.of_scenario("winner")
    rows = [
        {
            "Settings of": name,
            "Settings": len(fair),
            "Its own score": FineShare(-part[~part.corrected].bias.mean()),
            "Corrected score": FineShare(-fair.bias.mean()),
            "Coverage": FineShare(fair.coverage.mean()),
        }
        for name, part in (pooled.overall(cells) | by_metric(cells)).items()
        if len(fair := part[part.corrected])
    ]
    caption = (
        "The mean optimism of two scores for the best of five models, as a share of its true "
        "error, and the coverage of the corrected score's interval."
    )
    return table_of("winners", caption, rows)


def checks(verdicts: Verdicts, core: Verdicts | None) -> Table:
    """Return each statement's condition and status, and what the core finds if it is given."""
    rows = [
        {"Statement": each.statement, "Condition": f"{each.measure}: {each.condition}"}
        | {"Found": each.value, "Status": _WORDS[each.status.name]}
        | ({"Found in the core": core[name].value} if core else {})
        | ({"Status in the core": _WORDS[core[name].status.name]} if core else {})
        for name, each in verdicts.items()
    ]
    caption = "Each statement's condition, which must hold by three standard errors."
    return table_of("checks", caption, rows, 2, ["Statement", "Condition", "Found", "Status"])
