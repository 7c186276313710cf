"""Which schemes are biased, and by how much."""

from simlib.core.kind import Trait
from simlib.core.words import listing
from simlib.report.evidence import Evidence
from simlib.report.findings.sentences import MOST_SCHEMES, Major, across, size_of, tally
from simlib.report.measured import SMALL_BIAS, Measured
from simlib.report.wording import number


def bias(evidence: Evidence) -> list[str]:
    """The most biased come first, but the training error, whose bias is expected, comes last."""
    biased, small, unclear = [], list[str](), list[str]()
    limit = SMALL_BIAS if evidence.relative else 0
    scale, unit = (100, "%") if evidence.relative else (1, "")

    def verdict(found: Measured) -> str:
        if found.side() and abs(found.value) >= limit:
            return (
                f"{'overstates' if found.side() > 0 else 'understates'} the {evidence.truth_name}"
            )
        is_small = abs(found.value) < limit and 2 * found.mcse <= limit
        return "has a small bias" if is_small else "has no clear bias"

    for scheme in evidence.schemes:
        name, cases = evidence.called(scheme), evidence.cases(scheme, "bias")
        verdicts = list(map(verdict, cases.values()))
        if set(verdicts) <= {"has a small bias", "has no clear bias"}:
            (unclear if "has no clear bias" in verdicts else small).append(name)
            continue
        text = f"On average, {name} {tally(verdicts)}"
        if len(cases) > 1:
            sizes = across(evidence, cases, lambda found: number(found, scale, unit))
            text += f". {evidence.units}, its bias {sizes}."
        else:
            [(setting, only)] = cases.items()
            text += f" by {size_of(evidence, only)}{evidence.place(setting.first)}."
        expected = evidence.has("scheme", scheme, Trait.IN_SAMPLE)
        dominates = any(abs(s.cells[scheme].bias) > s.cells[scheme].error_sd for s in cases)
        size = max(abs(found.value) for found in cases.values())
        biased.append((expected, -size, Major(text) if dominates and not expected else text))
    found = [text for *_, text in sorted(biased)[:MOST_SCHEMES]]
    if small:
        under = f"under {limit:.0%} of the true error"
        found.append(f"The bias is small ({under}) for {listing(small, 8)}.")
    if unclear:
        over = f" of {limit:.0%} or more" if limit else ""
        found.append(f"This run shows no clear bias{over} for {listing(unclear, 8)}.")
    return found
