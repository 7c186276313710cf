"""The numbers that vary across a scenario's settings, and the runs of settings along each."""

from collections import defaultdict
from typing import NamedTuple

from simlib.core.kind import bracket
from simlib.report.evidence import Evidence
from simlib.report.setting import Setting

Runs = dict[str, list[Setting]]
# Settings whose own names do not explain themselves.
_WORDS = {
    "tried": "number of candidate models",
    "features": "number of features",
    "neighbors": "number of neighbours",
    "within_correlation": "correlation within groups",
    "max_depth": "maximum depth",
}


class Sweep(NamedTuple):
    """The number of rows, or else a setting of the data or of the learner."""

    evidence: Evidence
    key: str = "n"
    name: str = "n"

    @property
    def words(self) -> str:
        """The number's name for an axis or a caption."""
        return _WORDS.get(self.name, self.name.replace("_", " "))

    @property
    def positions(self) -> dict[Setting, float]:
        """The number's value in each setting that has one."""
        found = {}
        for setting in self.evidence.settings:
            value = getattr(setting.first, self.key)
            if self.key != "n":
                value = self.evidence.entries[self.key][value]["swept"].get(self.name)
            if type(value) in (int, float):
                found[setting] = value
        return found

    def runs(self, but: str = "") -> Runs:
        """Name the runs of settings that differ only in this number and `but`, in rising order."""
        runs, positions = defaultdict(list), self.positions
        for setting in positions:
            keys = [key for key in self.evidence.varying if key != but]
            parts = (self._rest_of_name(key, getattr(setting.first, key)) for key in keys)
            runs[", ".join(filter(None, parts))].append(setting)
        return {name: sorted(run, key=positions.__getitem__) for name, run in runs.items()}

    def _rest_of_name(self, key: str, label: str) -> str:
        if key != self.key:
            return self.evidence.name(key, label)
        if key == "n":
            return ""
        entries = self.evidence.entries[key]
        stem, kind, swept = (entries[label][each] for each in ("stem", "kind", "swept"))
        alike = [e["swept"] for e in entries.values() if (e["stem"], e["kind"]) == (stem, kind)]
        telling = {
            name: value
            for name, value in swept.items()
            if name != self.name and any(other.get(name) != value for other in alike)
        }
        return str((stem or kind) + bracket(telling))


def widest_sweep(evidence: Evidence, *keys: str) -> Sweep | None:
    """Return the sweep with the most values, of these keys or else of any, if it has two."""
    sweeps = [] if keys else [Sweep(evidence)]
    for key in keys or ("data", "learner"):
        entries = evidence.entries[key].values()
        sweeps += [Sweep(evidence, key, name) for each in entries for name in each["swept"]]
    counts = {each: len({*each.positions.values()}) for each in dict.fromkeys(sweeps)}
    return max((each for each in counts if counts[each] > 1), key=counts.__getitem__, default=None)
