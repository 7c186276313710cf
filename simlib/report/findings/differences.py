"""Which of a `difference`'s two learners is better. Its sign alone depends on the metric."""

from collections import defaultdict

from simlib.core.kind import Trait, show
from simlib.report.evidence import Evidence
from simlib.report.findings.sentences import across, tally
from simlib.report.setting import Setting
from simlib.report.wording import FEW, in_turn, number
from simlib.results.unsure import ENOUGH

_MOST_PAIRS = 12


def better_learners(evidence: Evidence) -> list[str]:
    """Return a paragraph for each difference and metric."""
    groups = defaultdict(list)
    for each in evidence.settings:
        if evidence.has("learner", each.first.learner, Trait.COMPARES):
            groups[each.first.learner, each.first.metric].append(each)
    return [_paragraph(evidence, *keys, own) for keys, own in list(groups.items())[:_MOST_PAIRS]]


def _paragraph(evidence: Evidence, learner: str, metric: str, settings: list[Setting]) -> str:
    entry, name = evidence.entries["learner"][learner], evidence.name("metric", metric)
    sides = entry.get("parts", [])  # which older results lack
    if len(set(sides)) != 2:
        sides = [show(entry["settings"][side]) for side in ("first", "second")]
    text = f"“{entry['name']}”" if entry["stem"] else "The difference"
    text += f" is the {name} of {sides[0]} minus that of {sides[1]}"
    wins, word = (1 if evidence.has("metric", metric, Trait.HIGHER_IS_BETTER) else -1), "better"
    if evidence.has("metric", metric, Trait.NO_DIRECTION):
        text, wins, word = f"{text}, and neither direction is better.", 1, "higher"
    else:
        text += f", and a {'higher' if wins > 0 else 'lower'} {name} is better."
    verdicts = {wins: f"{sides[0]} is", -wins: f"{sides[1]} is", 0: "neither is clearly"}
    signs = [each.truth.side() if each.first.truth_count >= ENOUGH else 0 for each in settings]
    sizes = across(evidence, {each: each.truth for each in settings}, number)
    said = [f"{verdicts[sign]} {word}" for sign in signs]
    placed = (one + evidence.place(each.first) for one, each in zip(said, settings, strict=True))
    found = tally(said) if len(said) > FEW or len(set(said)) == 1 else in_turn(placed)
    return f"{text} On new data, {found}. The true difference {sizes}."
