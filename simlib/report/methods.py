"""The methods, in the ADEMP order of Morris, White and Crowther (2019)."""

from collections import defaultdict
from collections.abc import Sequence

from simlib.claims.uncertain import CLEAR
from simlib.core.kind import show
from simlib.core.words import count, listing
from simlib.files.result_files import CORE, Page
from simlib.report.blocks import Block, Bullets, Paragraph, Section, Table
from simlib.report.evidence import Evidence
from simlib.report.measured import SAME, SMALL_BIAS, adequate_coverage, adequate_size
from simlib.report.tabulation import table_of

_METHODS = {
    "Aims.": "The study measures how far each validation scheme's estimate is from the error that "
    "it estimates. This page, and the design at the end of each chapter, follow the order of "
    "Morris, White and Crowther (2019).",
    "Data.": "Each replicate draws one dataset from a known population. All learners and schemes "
    "see the same datasets, and all learners see the same folds. The random numbers depend only on "
    "the seed, the population, the number of rows and the replicate's number.",
    "Estimands.": "The target is the true error, on new data, of the model fitted to all of a "
    "replicate's rows. It is exact where a formula or a one-dimensional integral exists. Otherwise "
    "it is measured on fresh test rows.",
    "Methods.": "A scheme sees only the dataset. Unless it says otherwise, it pools the losses of "
    "all held-out rows, and averages over repeats before taking any square root. Where a faster "
    "algorithm replaces refitting the model, it gives the same result.",
    "Performance measures.": "Bias is the mean of the estimate minus the truth, and RMSE is the "
    "root mean square of that difference. SD is the standard deviation of the estimate. A figure "
    "in brackets is one Monte Carlo standard error, and error bars span two in each direction. "
    "Schemes are compared on the same datasets, and a difference is called clear if it exceeds "
    f"{CLEAR:g} paired standard errors. A claim is printed only if its condition holds by the same "
    "margin. A replicate that fails is counted, and is never redrawn.",
    "The yardstick.": f"An RMSE within {SAME:.0%} of another is “about the same”. Beyond that, the "
    f"scheme with the lower RMSE is “closer”. A bias under {SMALL_BIAS:.0%} of the true error is "
    f"“small”. A 95% interval is adequate if its coverage is at least {adequate_coverage():.1%}, "
    f"and a 5% test is adequate if its type I error is at most {adequate_size():.1%}.",
}


def set_up(evidence: Evidence) -> Bullets:
    """Describe a scenario's design."""
    record, summary = evidence.record, evidence.result.summary
    sizes = defaultdict(list)
    for n, amount in summary.groupby("n").replicates.max().items():
        sizes[amount].append(f"{n:,}")
    runs = (f"{count(each, 'dataset')} at n = {listing(sizes[each], 30)}" for each in sizes)
    data = f"{'; '.join(runs)}, from seed {record['seed']}."
    data = f"Up to {data}" if record["precision"] else data
    measured = "Bias, SD, RMSE and correlation with the truth."
    if "coverage" in summary:
        level = f"{100 * record['level']:g}%"
        measured = f"Bias, SD, RMSE, and the coverage and width of {level} intervals."
    failed = f"{summary.failed.sum():,} of {summary.replicates.sum():,} estimates failed."
    refits = (each["settings"].get("refit") for each in evidence.entries["scheme"].values())
    kept = ", or of the tested model where a holdout is marked “kept”" if False in refits else ""
    target = f"The {evidence.truth_name} of the model fitted to all n rows{kept}."
    items = {
        "Aims.": record["question"] or record["title"],
        "Data.": f"{data} {_kinds(evidence, 'data')}",
        "Estimands.": f"{target} {_kinds(evidence, 'metric')} {_truth(evidence)}",
        "Methods: learners.": _kinds(evidence, "learner"),
        "Methods: schemes.": _kinds(evidence, "scheme"),
        "Performance measures.": f"{measured} {failed}",
    }
    return Bullets([Paragraph(text, lead) for lead, text in items.items()])


def _kinds(evidence: Evidence, key: str) -> str:
    """Describe each kind once, with every value that each of its settings took."""
    by_kind = defaultdict(list)
    for entry in evidence.entries[key].values():
        by_kind[entry["kind"], entry["stem"] or ""].append(entry)
    sentences = []
    for (kind, stem), entries in by_kind.items():
        taken = {
            name: dict.fromkeys(show(entry["settings"][name]) for entry in entries)
            for name in entries[0]["settings"]
        }
        settings = "; ".join(
            f"{name} {listing(values, 12)}"
            for name, values in taken.items()
            if list(values) != ["null"]
        )
        named = f"“{stem}”, of kind {kind}" if stem else kind
        named += f" ({settings})" if settings else ""
        sentences.append(f"{named}: {entries[0]['purpose'] or 'No description.'}")
    return " ".join(sentences)


def _truth(evidence: Evidence) -> str:
    cells = [each.cells[s] for each in evidence.settings for s in evidence.validators(each)]
    shares = [cell.truth_se / cell.sd for cell in cells if cell.truth_se > 0 and cell.sd > 0]
    if not shares:
        return "" if evidence.result.summary.truth_se.max() != 0 else "Every truth is exact."
    return (
        f"In {count(len(shares), 'cell')} the truth is integrated numerically, with a standard "
        f"error of at most {max(shares):.0%} of the estimate's SD."
    )


def methods(chapters: Sequence[Evidence], atlas: Page | None) -> Section:
    """Return the section on methods. `atlas` is the page that the front page's answer is from."""
    versions = dict.fromkeys(
        f"{name} {v}" for each in chapters for name, v in each.record["versions"].items()
    )
    blocks: list[Block] = [Paragraph(text, lead) for lead, text in _METHODS.items()]
    if atlas:
        text = (
            "The conditions of this study's claims were written after the first runs, and were not "
            "registered in advance. They keep the text true to the results, but they are not "
            "independent tests of it."
        )
        blocks.append(Paragraph(text, "When the conditions were written."))
        text = (
            "An atlas runs the same comparisons on many populations. The core atlas is simulated "
            "with every run of the study, and includes populations on which the recommended scheme "
            "was chosen. The large atlas has other populations, and “snakemake atlas” simulates it."
        )
        blocks.append(Paragraph(text, f"{CORE.title}.", link=CORE))
    blocks += [_runs(chapters), Paragraph(", ".join(versions) + ".", "Software.")]
    return Section("methods", "Methods", blocks)


def _runs(chapters: Sequence[Evidence]) -> Table:
    rows = [
        {
            "Scenario": each.record["name"],
            "Seed": str(each.record["seed"]),
            "Replicates": summary.replicates.max(),
            "Cells": len(summary),
            "Not applicable": len(each.record["not_applicable"]),
            "Fits": round((summary.fits * summary.replicates).sum()),
            "Failed": summary.failed.sum(),
            "Warned": summary.warned.sum(),
        }
        for each in chapters
        for summary in [each.result.summary]
    ]
    caption = (
        "What was run. A cell is one scheme and metric in one setting. Failures are counted over "
        "all cells and replicates."
    )
    return table_of("runs", caption, rows, shown=["Scenario", "Replicates", "Cells", "Failed"])
