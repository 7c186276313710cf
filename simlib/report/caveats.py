"""What a reader should know before trusting a chapter's numbers."""

import math
from collections import Counter
from collections.abc import Sequence

from simlib.core.words import count, listing
from simlib.report.evidence import Evidence
from simlib.report.setting import Cell
from simlib.results.unsure import ENOUGH


def caveats(evidence: Evidence) -> list[str]:
    cells, found = evidence.all_cells, []
    if evidence.record["replicates"] < ENOUGH:
        found.append(f"With fewer than {ENOUGH} replicates, no difference is called clear.")
    found += [
        f"For {evidence.name('metric', metric)} on {evidence.name('data', data)}, the positive "
        f"class is “{label}”. The metric's setting “positive” chooses another."
        for data, metric, label in evidence.record.get("positive", [])[:10]
    ]
    if rule := evidence.record["precision"]:
        errors = [getattr(cell, f"{rule['measure']}_mcse", 0) for cell in cells]
        counts = sorted(cell.replicates for cell in cells)
        short = sum(error > rule["mcse"] for error in errors)
        capped = f" In {count(short, 'cell')} the cap came first." if short else ""
        found.append(
            f"Replicates were added until the Monte Carlo error of {rule['measure']} was at most "
            f"{rule['mcse']:g}, which took {counts[0]:,} to {counts[-1]:,}.{capped}"
        )
    if heavy := [cell for cell in cells if cell.is_heavy]:
        worst = max(heavy, key=lambda cell: cell.tail_share)
        found.append(
            f"In {count(len(heavy), 'cell')}, marked † in the table, a few outliers dominate the "
            f"RMSE: the worst 1% of replicates hold up to {worst.tail_share:.0%} of the squared "
            f"error ({_where(evidence, worst)}). Their Monte Carlo errors are rough, so read the "
            "median and the quantiles in the downloaded table too."
        )
    if unsure := evidence.unsure:
        worst = max(unsure, key=lambda cell: cell.truth_se / cell.sd)
        found.append(
            f"No finding rests on {count(len(unsure), 'cell')} in which the truth's own standard "
            f"error is larger than the estimate's SD ({worst.truth_se / worst.sd:.0%} of it for "
            f"{_where(evidence, worst)}). The population's test sets differ too much from each "
            "other: draw what a replicate's rows share in `world`."
        )
    if huge := sum(cell.rmse == math.inf for cell in cells):
        found.append(f"No finding rests on {count(huge, 'cell')} with errors too large to square.")
    found += _tally(cells, "failed", "failure", "failed")
    found += _tally(cells, "warned", "warning", "gave a warning")
    if partial := [cell for cell in cells if cell.undefined_folds > 0]:
        worst = max(partial, key=lambda cell: cell.undefined_folds / cell.split_count)
        found.append(
            f"In {count(len(partial), 'cell')}, folds in which the metric is undefined were left "
            f"out: on average up to {worst.undefined_folds:.1f} of {worst.split_count:.0f} "
            f"({_where(evidence, worst)})."
        )
    skipped = evidence.result.not_applicable
    for reason, group in list(skipped.groupby("reason", sort=False))[:10]:
        schemes = listing(map(evidence.scheme, group.scheme.unique()))
        sizes = listing(f"{n:,}" for n in group.n.unique())
        found.append(
            f"Not applicable in {count(len(group), 'cell')} ({schemes}; n = {sizes}): {reason}."
        )
    return found


def _where(evidence: Evidence, cell: Cell) -> str:
    return evidence.scheme(cell.scheme) + evidence.place(cell)


def _tally(cells: Sequence[Cell], amount: str, text: str, verb: str) -> list[str]:
    touched = [cell for cell in cells if getattr(cell, amount)]
    found = []
    for reason, _ in Counter(getattr(cell, text) for cell in touched).most_common(3):
        group = [cell for cell in touched if getattr(cell, text) == reason]
        some, total = sum(getattr(c, amount) for c in group), sum(c.replicates for c in group)
        found.append(
            f"In {count(len(group), 'cell')}, {some:,} of {total:,} replicates {verb}. "
            f"The commonest reason: {reason}."
        )
    return found
