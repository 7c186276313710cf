"""Where estimates lean, and where they do not."""

import math
from typing import NamedTuple

from simlib.core.kind import Trait
from simlib.report.evidence import Evidence, Measured, Setting, is_heavy
from simlib.report.wording import at, listing, share_of, size_of

SMALL = 0.03  # of the true error, or in a score's own units


class _Lean(NamedTuple):
    setting: Setting
    scheme: str
    bias: Measured

    @property
    def size(self) -> float:
        return abs(self.bias.value)


def _leans(evidence: Evidence) -> list[_Lean]:
    """A wild mean that is not even clear says nothing, and is left out."""
    every = [
        _Lean(each, scheme, evidence.measured(each.cells[scheme], "bias"))
        for each in evidence.settings
        for scheme in evidence.estimators(each)
    ]
    return [
        lean
        for lean in every
        if lean.bias.is_clear() or not is_heavy(lean.setting.cells[lean.scheme])
    ]


def bias(evidence: Evidence) -> list[str]:
    """The worst bias, and the least on the same data."""
    leans = _leans(evidence)
    if worst := _worst(evidence, leans):
        return [_contrast(evidence, leans, worst[0], "At worst," if leans[1:] else "On average,")]
    if not leans:
        return []
    largest = max(leans, key=lambda lean: lean.size)
    which = f"the largest, of {_name(evidence, largest)}," if leans[1:] else "it"
    return [f"No bias is clear of Monte Carlo error: {which} is {size_of(evidence, largest.bias)}."]


def bias_in_full(evidence: Evidence) -> list[str]:
    """Also where the worst scheme does no harm, the opposite lean, and which schemes never lean."""
    leans, found = _leans(evidence), bias(evidence)
    metrics = list(dict.fromkeys(lean.setting.keys["metric"] for lean in leans))
    if metrics[1:] and not evidence.relative:  # their units differ, so each has its own worst
        by_metric = [
            [lean for lean in leans if lean.setting.keys["metric"] == each] for each in metrics
        ]
        worsts = [(own, _worst(evidence, own)) for own in by_metric]
        return [
            _contrast(evidence, own, each[0], "At worst,") for own, each in worsts if each
        ] or found
    worst = _worst(evidence, leans)
    if not worst or not (evidence.relative or evidence.has_scores):
        return found
    small = f"{SMALL:.0%}" if evidence.relative else f"{SMALL:g}"
    own = [lean for lean in leans if lean.scheme == worst[0].scheme]
    if harmless := [lean.setting.name for lean in own if _is_small(lean)]:
        share = share_of(len(harmless), len(own), "setting")
        name = evidence.scheme(worst[0].scheme)
        which = f": {listing(harmless)}" if len(harmless) <= 4 else f", such as {harmless[-1]}"
        found.append(f"The bias of {name} is under {small} in {share}{which}.")
    # Of two schemes on one setting, the first sentence has told both.
    beside = [lean for lean in leans if lean.setting is worst[0].setting]
    found += [
        _contrast(evidence, leans, lean, "The other way,")
        for lean in worst[1:]
        if lean.size > SMALL and not (len(beside) == 2 and lean.setting is worst[0].setting)
    ]
    leaning = {lean.scheme for lean in leans if lean.bias.is_clear()}
    if level := [
        evidence.scheme(s) for s in dict.fromkeys(lean.scheme for lean in leans) if s not in leaning
    ]:
        found.append(f"No setting shows a clear bias for {listing(level, 8)}.")
    return found


def _is_small(lean: _Lean) -> bool:
    return lean.size + 2 * lean.bias.mcse < SMALL


def _worst(evidence: Evidence, leans: list[_Lean]) -> list[_Lean]:
    """The worst clear lean each way. Flattery does more harm, so it leads unless much smaller."""

    def flatters(lean: _Lean) -> bool:
        score = evidence.has("metric", lean.setting.keys["metric"], Trait.HIGHER_IS_BETTER)
        return (lean.bias.value > 0) == score

    sides = [
        [lean for lean in leans if lean.bias.is_clear() and flatters(lean) == way]
        for way in (True, False)
    ]
    worst = [max(side, key=lambda lean: lean.size) for side in sides if side]
    # As ratios, halving the true error and doubling it are equally wrong.
    sizes = [
        abs(math.log(max(1 + e.bias.value, 1e-9))) if evidence.relative else e.size for e in worst
    ]
    return worst[::-1] if worst[1:] and 3 * sizes[0] < sizes[1] else worst


def _contrast(evidence: Evidence, leans: list[_Lean], worst: _Lean, opening: str) -> str:
    def same_data(lean: _Lean) -> bool:
        return all(
            lean.setting.keys[key] == worst.setting.keys[key] for key in ("data", "n", "metric")
        )

    name, where = evidence.scheme(worst.scheme), at(worst.setting.name)
    text = f"{opening} {name} {_verb(evidence, worst)}{where}."
    if others := [lean for lean in leans if lean.setting is worst.setting and lean is not worst]:
        least = min(others, key=lambda lean: lean.size)
        return f"{text} On the same data, {evidence.scheme(least.scheme)} {_verb(evidence, least)}."
    if others := [lean for lean in leans if same_data(lean) and lean is not worst]:
        honest = [
            lean
            for lean in others
            if not evidence.has("learner", lean.setting.keys["learner"], Trait.LEAKS)
        ]
        least = min(honest or others, key=lambda lean: lean.size)
        learner = evidence.name("learner", least.setting.keys["learner"])
        return f"{text} For {learner}, it {_verb(evidence, least)}."
    return text


def _name(evidence: Evidence, lean: _Lean) -> str:
    return evidence.scheme(lean.scheme) + at(lean.setting.name)


def _verb(evidence: Evidence, lean: _Lean) -> str:
    size = size_of(evidence, lean.bias)
    if not lean.bias.is_clear():
        return f"shows no clear bias, the gap being {size}"
    truth = "the truth" if evidence.has_scores else "the true error"
    return f"{'over' if lean.bias.value > 0 else 'under'}states {truth} by {size}"
