"""An atlas's page. Numbers are stated as they come, and verdicts only where they hold."""

import re
from dataclasses import replace

from simlib.core.words import count, listing
from simlib.files.result_files import CORE, EXPLORERS, Page
from simlib.report.atlas import band_plots, tables
from simlib.report.atlas.coverage import HEAVY_MSE, Coverage, by_target, recommended, rivals
from simlib.report.atlas.design import CORRECTED, FIVE, HOLDOUT, RECOMMENDED, REPEATED, TEN
from simlib.report.atlas.headline import Headline, headline
from simlib.report.atlas.pooled import Atlas, has_infinite_variance, of
from simlib.report.atlas.standing import Standing, geometric_mean
from simlib.report.atlas.verdicts import STEEP, Verdicts
from simlib.report.blocks import Block, Folded, Paragraph, Section
from simlib.report.measured import SAME, SMALL_BIAS
from simlib.report.wording import MISSING, digits, number, rate


def section(name: str, title: str, blocks: list[Block]) -> Section:
    """Make a section, in which a paragraph ends before its first sentence that lacks a number.

    An atlas may not have run what a sentence is about, and later ones may refer to that sentence.
    """
    kept: list[Block] = []
    for block in blocks:
        if isinstance(block, Paragraph) and MISSING in block.text:
            sentences = re.split(r"(?<=\.) ", block.text.partition(MISSING)[0])
            block = replace(block, text=" ".join(sentences[:-1]).strip())
            if not (block.text or (block.style == "answer" and block.lead)):
                continue
        kept.append(block)
    return Section(name, title, kept)


def answer(verdicts: Verdicts, text: str, *names: str) -> list[Block]:
    """Return a box led by those of these verdicts that hold, and a notice if some do not."""
    blocks: list[Block] = [Paragraph(text, verdicts.said(*names), "answer")]
    if left_out := sum(not verdicts[name].holds for name in names):
        text = f"The page leaves out {count(left_out, 'verdict')} that this run does not show."
        blocks.append(Paragraph(text, "Withdrawn.", "withdrawn"))
    return blocks


def scope(found: Headline) -> str:
    return (
        f"{count(found.settings, 'setting')} on {count(found.populations, 'population')}, "
        f"{found.real_tables} of them real tables"
    )


def provenance(atlas: Atlas) -> str:
    return (
        f"The results were simulated by simlib {listing(atlas.table.version.unique())} and stored. "
        "The command “snakemake atlas” simulates them again."
    )


class Writer:
    """The sections of one atlas's `page`. Its verdicts are set beside any of the `core`."""

    def __init__(self, verdicts: Verdicts, page: Page, core: Verdicts | None = None) -> None:
        self.verdicts, self.atlas, self.said = verdicts, verdicts.atlas, verdicts.said
        self.page, self.core = page, core

    def sections(self) -> list[Section]:
        winners = [self.winners()] if len(self.atlas.of_scenario("winner")) else []
        details = [self.sizes(), self.folds(), self.exceptions(), self.doubts(), self.checks()]
        return [self.schemes(), self.intervals(), *winners, *details]

    def value(self, name: str) -> str:
        return number(self.verdicts[name].value, most=3)

    def schemes(self) -> Section:
        atlas, said, value = self.atlas, self.said, self.value
        picked = of(atlas.contest, RECOMMENDED)
        holdout, ten, best = (
            digits(100 * Standing.of(atlas.contest, each).worth.value, 0)
            for each in (HOLDOUT, TEN, RECOMMENDED)
        )
        text = (
            f"The recommended scheme is {REPEATED} for classes, and 10-fold ×2 for numbers. Over "
            f"{scope(headline(atlas))}, its RMSE is {value('rule')} times 10-fold's. The ratio is "
            f"{value('classes')} for an error rate, {value('numbers')} for squared error, and "
            f"{value('real')} on the real tables alone."
        )
        blocks: list[Block] = [
            *answer(self.verdicts, text, "rule", "classes", "numbers"),
            band_plots.against_fits(atlas),
            Paragraph(
                f"Cross-validating 100 rows by 10-fold tells you as much as testing the final "
                f"model on {ten} fresh rows. The recommended scheme is worth {best} fresh rows, "
                f"and one holdout is worth {holdout}.",
                "In plain terms.",
            ),
            Paragraph(
                f"{said('bootstrap')} The .632+ bootstrap has {value('bootstrap')} times the RMSE "
                f"of the recommended scheme. {said('correction')} The RMSE of {CORRECTED} is "
                f"{value('correction')} times that of the same folds with the estimate shrunk by a "
                "fixed factor.",
                "Other schemes.",
            ),
            tables.schemes(atlas),
            Paragraph(
                f"{said('picking')} Among the schemes that cost no more, the best one for each "
                f"setting seems to have {number(geometric_mean(picked.best_seen, picked.data))} "
                "times the RMSE of the recommended scheme. Hindsight favours it, though. Picked on "
                f"half of the replicates and judged on the rest, it has {value('picking')} times.",
                "A scheme for each table?",
            ),
            Paragraph(
                "Choose a task, a learner, a size and a budget of fits. A run of the study writes "
                "this page, and it works offline.",
                "The explorer.",
                link=EXPLORERS[self.page],
            ),
            Folded("The recommended scheme, by metric, size and learner", [tables.rule(atlas)]),
            Folded("Other metrics", [tables.other_metrics(atlas)]),
        ]
        return section("schemes", "Which scheme comes closest?", blocks)

    def intervals(self) -> Section:
        atlas, verdicts = self.atlas, self.verdicts
        ours, ten = Coverage(recommended(atlas)), of(atlas.main, TEN)
        heavy = by_target(ten).get(HEAVY_MSE, ten[:0]).coverage.mean()
        text = (
            f"Over {count(len(ours.cells), 'setting')} of all metrics and differences, it contains "
            f"the true score {rate(ours.mean.value, 1)} of the time. It is typically "
            f"{digits(ours.width, 2)} times as wide as the ideal interval, which only someone who "
            "knew the population could compute."
        )
        blocks: list[Block] = [
            *answer(verdicts, text, "interval"),
            tables.intervals(ours.cells),
            Folded("By size and learner", [tables.intervals_in_parts(ours.cells)]),
            Paragraph(
                f"{verdicts.said('coverage')} This Wald interval is 10-fold's estimate, plus or "
                "minus two standard errors of the rows' losses. For MSE and error rate it covers "
                f"{rate(verdicts['coverage'].value.value)} of the time. For MSE with heavy tails "
                f"it covers {rate(heavy)}.",
                "Other intervals.",
            ),
            band_plots.coverage(atlas, self.said("interval")),
        ]
        if others := rivals(atlas):
            by_metric = Folded("Other intervals, by metric", [tables.rivals_in_parts(others)])
            blocks += [tables.rivals(others), by_metric]
        return section("intervals", "Does the recommended interval cover the truth?", blocks)

    def winners(self) -> Section:
        seen, fair = (
            f"too {'low' if optimism > 0 else 'high'} by {rate(abs(optimism), 1)}"
            for optimism in (self.verdicts[each].value.value for each in ("seen", "winner"))
        )
        text = (
            f"On average its cross-validated error is {seen} of the true error. The corrected "
            f"score that simlib.compare reports, from the same fits, is {fair}. "
            + self.said("winner")
        )
        blocks = [*answer(self.verdicts, text.strip(), "seen"), tables.winners(self.atlas)]
        return section("winner", "Can I report the best model's own score?", blocks)

    def sizes(self) -> Section:
        text = (
            f"With 1,000 rows, an 80/20 holdout has {self.value('holdout')} times the RMSE of "
            "10-fold. If it is judged against the model that it tested, rather than a fit to all "
            f"the rows, the ratio over all sizes is {self.value('kept')}."
        )
        blocks = answer(self.verdicts, text, "holdout", "kept")
        blocks.append(band_plots.how_far_off(self.atlas))
        return section("sizes", "Is one holdout enough with more rows?", blocks)

    def folds(self) -> Section:
        text = (
            f"The RMSE is {self.value('two')} times 10-fold's with two folds, "
            f"{self.value('five')} with five, and {self.value('loo')} with leave-one-out."
        )
        blocks = answer(self.verdicts, text, "two", "five", "loo")
        blocks.append(band_plots.against_folds(self.atlas, self.said("luck")))
        return section("folds", "How many folds?", blocks)

    def exceptions(self) -> Section:
        main, misses = self.atlas.main, tables.misses(self.atlas)
        rule = Standing.of(main, RECOMMENDED)
        steep = Standing.of(main[main.steepness > STEEP], RECOMMENDED)
        blocks: list[Block] = [
            Paragraph(
                f"Its RMSE is above 10-fold's by three Monte Carlo errors in {len(rule.worse):,} "
                f"of {count(len(rule.cells), 'setting')}. That count is a lower bound, because a "
                f"setting has few replicates. Only {len(rule.showing(1 + SAME)):,} of them could "
                f"have shown a loss of {SAME:.0%}, and {len(rule.showing(1 + 2 * SAME)):,} a loss "
                f"of {2 * SAME:.0%}. It is clearly optimistic by over {SMALL_BIAS:.0%} in "
                f"{count(len(rule.optimistic), 'setting')}, and 10-fold is in "
                f"{len(Standing.of(main, TEN).optimistic)}. {self.said('noise')}",
                style="answer",
            ),
            *([Folded("Those settings", [misses])] if misses.rows else []),
            Paragraph(
                f"In {count(len(steep.cells), 'setting')}, the error falls so steeply with more "
                f"rows that 2-fold's estimate is over {STEEP} times 10-fold's. There {FIVE} has "
                f"{self.value('steep')} times the RMSE of 10-fold, and the recommended scheme has "
                f"{number(steep.ratio)} times.",
                "A steep learning curve.",
            ),
            band_plots.steepness(self.atlas, self.said("steep")),
        ]
        return section("exceptions", "Where does the recommended scheme lose?", blocks)

    def doubts(self) -> Section:
        table, main = self.atlas.table, self.atlas.main
        infinite = main[has_infinite_variance(main)].data.nunique()
        copies = main[main.duplicates > 0.5].groupby("data").duplicates.first()
        named = listing((f"{name} ({rate(share)})" for name, share in copies.items()), 20)
        subsets = {
            "All": self.atlas,
            "Finite variance": Atlas(table[~has_infinite_variance(table)]),
            "Few duplicates": Atlas(table[~table.data.isin(copies.index)]),
        }
        blocks: list[Block] = [
            Paragraph(
                "Under Student's t noise with 4 or fewer degrees of freedom, a squared error has "
                "no finite variance. An estimate of MSE then has no finite RMSE, so a simulated "
                f"RMSE is unstable. That is so in {infinite} of the "
                f"{count(main[main.metric == 'mse'].data.nunique(), 'population')} with a numeric "
                f"outcome. {self.said('finite')}",
                "Infinite variance.",
            ),
            Paragraph(
                f"In {count(len(copies), 'real table')}, most rows repeat another row in every "
                f"feature and in the outcome{f': {named}' * bool(named)}. On such a table, a test "
                "row often has a copy among the training rows, and so does a new row.",
                "Duplicate rows.",
            ),
            tables.robustness(
                {name: headline(each) for name, each in subsets.items() if len(each.main)}
            ),
        ]
        return section("robustness", "Do unusual populations drive these results?", blocks)

    def checks(self) -> Section:
        blocks: list[Block] = []
        if core := self.core:
            stated = [name for name in core if core[name].holds]
            failing = [self.verdicts[n].statement for n in stated if not self.verdicts[n].holds]
            shared = set(self.atlas.cells.data) & set(core.atlas.cells.data)
            text = (
                f"The two atlases have {count(len(shared), 'population')} in common. Of the "
                f"{count(len(stated), 'verdict')} that hold in the core, "
                f"{len(stated) - len(failing)} hold here."
            )
            text += "".join(f" This one does not: “{each}”" for each in failing)
            blocks.append(Paragraph(text, f"{CORE.title}.", link=CORE))
        blocks.append(Folded("The conditions", [tables.checks(self.verdicts, core)]))
        return section("checks", "How were the verdicts checked?", blocks)
