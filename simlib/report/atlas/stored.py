"""Reduces an atlas's results to one table, with each scheme set against 10-fold on the same data.

The large atlas's table is committed, so its pages can be drawn without simulating it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simlib.core.kind import Trait
from simlib.errors import InputError, describe
from simlib.files.csv_files import write_csv
from simlib.files.result_files import ATLAS_TABLE, FILES
from simlib.report.atlas import design
from simlib.report.atlas.design import KEPT, LOO, RECOMMENDED, SPECIAL, TEN, TWO, scheme_names
from simlib.report.atlas.pooled import SETTING, Atlas, once
from simlib.results.result import Result

_FAMILIES = {"ridge": "penalised linear", "logistic": "penalised linear", "knn": "neighbours"}
_FAMILIES |= {"lda": "LDA"}
_DROPPED_BITS = 10  # of a stored float32, which leaves four significant digits


def atlas_of(results: Sequence[Result]) -> Atlas:
    """Pool the results of an atlas's scenarios."""
    parts = [
        _cells(each) if each.record["name"] in SPECIAL else _survey(each)
        for each in results
        if each.record["name"] != "classroom"
    ]
    return Atlas(pd.concat(parts, ignore_index=True).replace([np.inf, -np.inf], np.nan))


def store_atlas(results: Sequence[Result], folder: Path) -> None:
    """Write the table that `read_atlas` opens, and a summary of it as CSV."""
    atlas = atlas_of(results)
    write_csv(_summary(atlas), folder / FILES["summary"])
    measures = list(atlas.table.select_dtypes("float").columns)
    bits = atlas.table[measures].to_numpy(np.float32).view(np.uint32)
    rounded = (bits + (1 << _DROPPED_BITS - 1)) >> _DROPPED_BITS << _DROPPED_BITS
    table = atlas.table.assign(**dict(zip(measures, rounded.view(np.float32).T, strict=True)))
    table.to_parquet(
        folder / ATLAS_TABLE,
        compression="zstd",
        compression_level=15,
        use_dictionary=[name for name in table if name not in measures],
        use_byte_stream_split=measures,
        index=False,
    )


def read_atlas(path: str | Path) -> Atlas:
    """Open the table that `snakemake atlas` stores, `results/atlas/large/atlas.parquet`."""
    try:
        table = pd.read_parquet(path)
    except (OSError, ValueError) as error:
        raise InputError(
            f"{path} cannot be read ({describe(error)}). Restore it, or run `snakemake atlas`."
        ) from None
    return Atlas(table.astype(dict.fromkeys(table.select_dtypes("float32"), float)))


def _summary(atlas: Atlas) -> pd.DataFrame:
    """Return 10-fold and the recommended scheme in every setting."""
    cells = once(atlas.every_cell)
    columns = [*SETTING[:3], "scheme", "metric", "replicates", "truth", "bias", "bias_mcse", "rmse"]
    columns += ["ratio", "ratio_mcse", "coverage", "width_ratio"]
    cells["width_ratio"] = cells.width / cells.width_ideal
    kept = cells.loc[cells.scheme.isin([TEN, RECOMMENDED]), columns]
    shares = {name: f"relative_{name}" for name in ("bias", "bias_mcse", "rmse")}
    kept = kept.round(3).assign(truth=kept.truth.map("{:.3g}".format).astype(float))
    return kept.rename(columns=shares | {"ratio": "rmse_ratio", "ratio_mcse": "rmse_ratio_mcse"})


def _cells(result: Result) -> pd.DataFrame:
    """Return the columns that every scenario has, in the order of its summary.

    `bias`, `sd` and `rmse` are shares of a loss's true value. A score or a difference keeps its
    own units.
    """
    cells, traits = result.summary, setting_traits(result, result.summary)
    scale = cells.truth.where(cells.truth > 0).mask(traits["is_score"] | traits["compares"], 1.0)
    each = partial(_of_entries, result, cells)
    return cells[[*SETTING, "truth"]].assign(
        fits=cells.fits.astype(float),
        scenario=result.record["name"],
        version=result.record["versions"]["simlib"],
        scheme=cells.scheme.map(scheme_names(result.record)),
        **traits,
        noise_df=each("data", _noise_df).astype(float),
        duplicates=each("data", _duplicates).astype(float),
        interval=each("scheme", design.interval_of),
        corrected=each("scheme", lambda entry: bool(entry["settings"].get("corrected"))),
        folds=cells.fold_count.where(each("scheme", _is_plain_kfold)),
        replicates=cells.paired_count,
        **{name: cells[name] / scale for name in ("bias", "bias_mcse", "sd", "rmse")},
        coverage=cells.get("coverage", np.nan),
        width=cells.get("width_median", np.nan),
        width_ideal=cells.get("width_ideal", np.nan),
    )


def _survey(result: Result) -> pd.DataFrame:
    """Return a survey's cells, with the measures that compare a scheme with others."""
    names, keys = scheme_names(result.record), [*SETTING, "scheme"]
    cells = result.summary.assign(scheme=result.summary.scheme.map(names))
    cells = cells.merge(_against_ten(result.comparisons, names), "left", keys)
    cells = cells.merge(_picked(result, names), "left", keys)
    cells.loc[cells.scheme == TEN, ["ratio", "ratio_mcse"]] = 1.0, 0.0
    ten_rmse = _of_setting(cells, TEN, cells.rmse)
    row_variance = _of_setting(cells, KEPT, _row_variance(cells))
    paired = "ratio", "ratio_mcse", "best_seen", "best_unseen"
    return _cells(result).assign(
        **{name: cells[name].astype(float) for name in paired},
        # What halving the rows does to the error.
        steepness=_of_setting(cells, TWO, cells.estimate) / _of_setting(cells, TEN, cells.estimate),
        # About the kurtosis of the errors, less 1.
        tail_weight=_of_setting(cells, TEN, cells.n * (cells.sd / cells.estimate) ** 2),
        # The fresh test rows that would be as close to the truth, for each row of the table.
        worth=row_variance * _unit_variance(cells) / cells.rmse**2 / cells.n,
    )[ten_rmse > 0]


def _picked(result: Result, names: dict[str, str]) -> pd.DataFrame:
    """Return the RMSE of each setting's best scheme over the recommended one's, at no more cost.

    `best_seen` picks and judges on the same replicates, so it is optimistic. `best_unseen` picks on
    half of them and judges on the rest. Only a scenario that runs every scheme has them.
    """
    summary, keys = result.summary, [*SETTING, "scheme"]
    if not {LOO, RECOMMENDED} <= {*names.values()} or summary.replicates.max() < 2:
        return pd.DataFrame(columns=[*keys, "best_seen", "best_unseen"])
    budget = summary.fits[summary.scheme.map(names) == RECOMMENDED].max()
    kept = _of_entries(result, summary, "scheme", lambda e: e["settings"].get("refit") is False)
    cheap = summary[(summary.fits <= budget) & ~kept]
    rows = result.replicates.merge(cheap[keys])
    groups = [rows.replicate % 2, *(rows[key] for key in SETTING), rows.scheme.map(names)]
    squares = ((rows.estimate - rows.truth) ** 2).groupby(groups).mean().unstack()
    first, second = (pd.DataFrame(squares.loc[half]) for half in (0, 1))
    total = first + (second := second.reindex_like(first))
    unseen = _of_best(first, second) + _of_best(second, first)
    best = pd.DataFrame({"best_seen": total.min(axis=1), "best_unseen": unseen})
    return (best.div(total[RECOMMENDED], axis=0) ** 0.5).reset_index().assign(scheme=RECOMMENDED)


def _of_best(picking: pd.DataFrame, judging: pd.DataFrame) -> pd.Series:
    best = picking.fillna(np.inf).to_numpy().argmin(axis=1)
    return pd.Series(judging.to_numpy()[np.arange(len(best)), best], judging.index)


def _noise_df(data: dict[str, Any]) -> Any:
    """Return the degrees of freedom of a population's noise, if that is Student's t."""
    from simlib.populations.random_table import RandomTable  # a stored atlas needs no Numba

    if data["kind"] != RandomTable.kind:
        return data["settings"].get("noise_df")
    recipe = RandomTable(**data["settings"]).recipe
    return None if recipe.classes else recipe.noise_df


def _duplicates(data: dict[str, Any]) -> float | None:
    """Return the share of a packaged table's rows that repeat an earlier one, with its outcome."""
    from simlib.populations.table import TablePopulation

    if data["kind"] != TablePopulation.kind or data["settings"]["file"]:
        return None
    rows = TablePopulation(**data["settings"]).rows
    return float(pd.DataFrame(np.c_[rows.X, rows.y]).duplicated().mean())


def setting_traits(result: Result, cells: pd.DataFrame) -> dict[str, pd.Series]:
    """Return what the atlas groups cells by. `data` is the same in every scenario."""
    each = partial(_of_entries, result, cells)
    return {
        "data": each("data", lambda entry: entry["settings"].get("rdataset") or entry["name"]),
        "real": each("data", lambda entry: entry["kind"] == "table").astype(bool),
        "family": each("learner", _family),
        "is_score": each("metric", lambda entry: Trait.HIGHER_IS_BETTER in entry["traits"]),
        "compares": each("learner", lambda entry: Trait.COMPARES in entry["traits"]).astype(bool),
    }


def _of_entries(
    result: Result, cells: pd.DataFrame, key: str, value: Callable[[dict[str, Any]], Any]
) -> pd.Series:
    """Return, for each cell, a value of its data, learner, scheme or metric."""
    return cells[key].map({each["label"]: value(each) for each in result.record["entries"][key]})


def _is_plain_kfold(scheme: dict[str, Any]) -> bool:
    settings = scheme["settings"]
    once = settings.get("repeats", 1) == 1 and not settings.get("stratified")
    return scheme["kind"] in ("kfold", "loo") and once


def _family(learner: dict[str, Any]) -> str:
    """Return one name for a regression model and its counterpart for classes."""
    if learner["settings"].get("l1_ratio") == 1:
        return "lasso"
    return str(_FAMILIES.get(learner["kind"], learner["kind"]))


def _against_ten(comparisons: pd.DataFrame, names: dict[str, str]) -> pd.DataFrame:
    """Return each scheme's RMSE over 10-fold's. A pair is stored in only one of its orders."""
    first, second = comparisons.scheme.map(names), comparisons.versus.map(names)
    keys, ratio, mcse = comparisons[SETTING], comparisons.rmse_ratio, comparisons.rmse_ratio_mcse
    stored = keys.assign(scheme=first, ratio=ratio, ratio_mcse=mcse)
    turned = keys.assign(scheme=second, ratio=1 / ratio, ratio_mcse=mcse / ratio**2)
    return pd.concat([stored[second == TEN], turned[first == TEN]])


def _of_setting(cells: pd.DataFrame, scheme: str, values: pd.Series) -> pd.Series:
    """Return, for every cell, this scheme's value in the same setting."""
    own = values.where(cells.scheme == scheme)
    return own.groupby([cells[key] for key in SETTING]).transform("first")


def _row_variance(cells: pd.DataFrame) -> pd.Series:
    """Return the variance of one row's loss, in units that carry over to the full fit.

    To a kept model its test rows are fresh, so its squared RMSE is that variance over their number.
    """
    return cells.largest_fold * cells.rmse**2 / _unit_variance(cells)


def _unit_variance(cells: pd.DataFrame) -> pd.Series:
    """Return the factor by which one row's variance grows with the true error."""
    return cells.truth * cells.truth.mask(cells.metric == "error_rate", 1 - cells.truth)
