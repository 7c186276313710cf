"""A scenario's tables, arranged for asking questions of them."""

import math
from collections import defaultdict
from functools import cached_property
from operator import attrgetter
from typing import Any

import pandas as pd

from simlib.claims.claim import Claim
from simlib.claims.rounding import rounding_errors
from simlib.core.kind import Trait
from simlib.report.measured import Measured
from simlib.report.palette import Entries, Key, learner_keys, scheme_keys
from simlib.report.setting import Cell, Setting, rows_of
from simlib.results.result import Result
from simlib.results.unsure import ENOUGH, SETTING, unsure_cells

_setting_of = attrgetter(*SETTING)


class Evidence:
    """A scenario's cells and settings, and their names.

    For one `metric`, it holds only the cells with enough replicates and a finite RMSE.
    `in_report` are the schemes of every chapter, which share their colours.
    """

    def __init__(self, result: Result, metric: str | None = None, in_report: Entries = ()) -> None:
        self.result, self.record = result, result.record
        self.entries: dict[str, dict[str, dict[str, Any]]] = {
            key: {entry["label"]: entry for entry in listed}
            for key, listed in self.record["entries"].items()
        }
        self.keys = scheme_keys(self.entries["scheme"].values(), in_report)
        rounding = rounding_errors(result.summary, self.record["entries"])
        self._summary = summary = result.summary.assign(rounding=rounding)
        if metric is not None:
            self.entries["metric"] = {metric: self.entries["metric"][metric]}
            self._summary = summary[summary.metric == metric]
            summary = self._summary.query(f"paired_count >= {ENOUGH} and rmse < inf")
        self.all_cells = rows_of(summary)

    def holding(self, role: str) -> list[Claim]:
        """The claims of a role that hold, with their numbers filled in."""
        found = self.result.claims
        judged = zip(self.record["claims"], found.text, found.status, strict=True)
        return [
            Claim(**written | {"text": text})
            for written, text, status in judged
            if written["role"] == role and status == "holds"
        ]

    def name(self, key: str, label: Any) -> str:
        return f"n = {label:,}" if key == "n" else str(self.entries[key][label]["name"])

    def scheme(self, label: str) -> str:
        return self.name("scheme", label)

    def called(self, label: str) -> str:
        """A scheme's name as it stands in a sentence."""
        name = self.scheme(label)
        phrases = {"recommended": "the recommended scheme", "training error": "the training error"}
        return phrases.get(name, name)

    def keys_by(self, schemes: list[str], learners: bool = True) -> tuple[str, dict[str, Key]]:
        """What a figure tells apart, and their keys: these schemes, or a lone one's `learners`."""
        if learners and len(schemes) == 1 and "learner" in self.varying:
            return "learner", learner_keys(self.entries["learner"].values())
        return "scheme", {scheme: self.keys[scheme] for scheme in schemes}

    def where(self, row: Cell, but: str = "") -> str:
        """The name of a table row's setting."""
        return ", ".join(self.name(key, getattr(row, key)) for key in self.varying if key != but)

    def place(self, row: Cell, but: str = "") -> str:
        """A row's setting as the end of a sentence, such as ` for 5-NN at n = 30`."""
        words = {"learner": "for", "data": "on", "n": "at", "metric": "by"}
        keys = [key for key in self.varying if key != but]
        return "".join(f" {words[key]} {self.name(key, getattr(row, key))}" for key in keys)

    @cached_property
    def varying(self) -> list[str]:
        """The keys that a setting's name needs. A metric that follows from the data is not one."""
        summary = self._summary
        keys = [key for key in ("learner", "data", "n") if summary[key].nunique() > 1]
        return [*keys, "metric"] if summary.groupby("data").metric.nunique().max() > 1 else keys

    @cached_property
    def unsure(self) -> list[Cell]:
        return rows_of(unsure_cells(self.result.summary, self.record["entries"]))

    @cached_property
    def settings(self) -> list[Setting]:
        found: dict[tuple[Any, ...], Setting] = {}
        unsure = set(map(_setting_of, self.unsure))
        for cell in self.all_cells:
            if cell.paired_count > 0 and _setting_of(cell) not in unsure:
                own = found.setdefault(_setting_of(cell), Setting(self.where(cell), cell))
                own.cells[cell.scheme] = cell
        for pair in rows_of(self.result.comparisons):
            if setting := found.get(_setting_of(pair)):
                setting.pairs[pair.scheme, pair.versus] = pair
        return list(found.values())

    @cached_property
    def example(self) -> Setting:
        """The first setting with the most schemes that heavy tails leave readable."""
        return max(self.settings, key=lambda s: sum(not c.is_heavy for c in s.cells.values()))

    @cached_property
    def example_replicates(self) -> pd.DataFrame:
        return self.replicates_of(self.example)

    def replicates_of(self, setting: Setting, **more: str) -> pd.DataFrame:
        keys = {key: getattr(setting.first, key) for key in SETTING}
        return self.result.replicates_of(**keys, **more)

    @cached_property
    def schemes(self) -> list[str]:
        """The schemes with a result, in the scenario's order."""
        present = {label for setting in self.settings for label in setting.cells}
        return [label for label in self.entries["scheme"] if label in present]

    def has(self, key: str, label: str, *traits: Trait) -> bool:
        """Whether an entry has any of these traits."""
        return any(trait in self.entries[key][label]["traits"] for trait in traits)

    def any_has(self, key: str, *traits: Trait) -> bool:
        return any(self.has(key, label, *traits) for label in self.entries[key])

    def schemes_with(self, trait: Trait) -> list[str]:
        return [label for label in self.schemes if self.has("scheme", label, trait)]

    def estimators(self, setting: Setting | None = None) -> list[str]:
        """The schemes other than the training error, unless that is all there is."""
        labels = self.schemes if setting is None else list(setting.cells)
        return [s for s in labels if not self.has("scheme", s, Trait.IN_SAMPLE)] or labels

    def validators(self, setting: Setting | None = None) -> list[str]:
        """The schemes that one might choose. The others are only there as a warning."""
        labels = self.estimators(setting)
        return [s for s in labels if not self.has("scheme", s, Trait.IN_SAMPLE, Trait.LEAKS)]

    def folds(self, scheme: str) -> int:
        """A scheme's setting `folds`, or 0 if it has none."""
        return self.entries["scheme"][scheme]["settings"].get("folds") or 0

    @cached_property
    def fold_series(self) -> list[str]:
        """The longest run of schemes that differ only in K, rising, ending in leave-one-out."""
        runs = defaultdict(list)
        folded = {c.scheme for s in self.settings for c in s.cells.values() if c.fold_count > 0}
        for label, entry in self.entries["scheme"].items():
            if label in folded and "folds" in entry["settings"]:
                runs[entry["kind"], str(entry["settings"] | {"folds": 0})].append(label)
        longest = max(runs.values(), key=len, default=[])
        return sorted(longest, key=self.folds) + self.schemes_with(Trait.ONE_AT_A_TIME)[:1]

    @cached_property
    def usual(self) -> str:
        """The scheme nearest to what most people use: 10-fold."""
        if folded := list(filter(self.folds, self.fold_series)):
            return min(folded, key=lambda scheme: abs(math.log(self.folds(scheme) / 10)))
        return (self.validators() or self.schemes)[-1]

    @cached_property
    def truth_name(self) -> str:
        """What the truth is of: an error, a score, or a difference between two learners."""
        if all(self.has("learner", label, Trait.COMPARES) for label in self.entries["learner"]):
            return "true difference"
        if self.any_has("learner", Trait.COMPARES):
            return "true value"
        has_scores = self.any_has("metric", Trait.HIGHER_IS_BETTER, Trait.NO_DIRECTION)
        return "true score" if has_scores else "true error"

    @cached_property
    def relative(self) -> bool:
        """Whether measures can be given as shares of the true error."""
        truths = (cell.truth for each in self.settings for cell in each.cells.values())
        return self.truth_name == "true error" and all(truth > 1e-9 for truth in truths)

    @property
    def units(self) -> str:
        """The scale of `measured`, as the start of a sentence."""
        return "As a share of the true error" if self.relative else "In the metric's own units"

    def axis_label(self, measure: str, setting: Setting) -> str:
        """The scale of `measured`, for an axis."""
        metric = self.name("metric", setting.first.metric)
        return f"{measure} / true error" if self.relative else f"{measure} in {metric}"

    def measured(self, cell: Cell, measure: str) -> Measured:
        """A cell's measure, as a share of the true error where the scenario allows."""
        value, mcse = cell.trusted(measure).beyond(cell.rounding)
        scale = cell.truth if self.relative else 1.0
        return Measured(value / scale, mcse / scale)

    def cases(self, scheme: str, measure: str) -> dict[Setting, Measured]:
        """A scheme's measure in each setting in which it has a result."""
        tried = [each for each in self.settings if scheme in each.cells]
        return {each: self.measured(each.cells[scheme], measure) for each in tried}
