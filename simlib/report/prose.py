"""A chapter's words: the claims that hold, and computed sentences where no verdict does."""

from collections.abc import Sequence

from simlib.claims.claim import Claim
from simlib.claims.syntax import uncommented
from simlib.core.words import count, listing
from simlib.files.result_files import section_name
from simlib.report.blocks import Block, Bullets, Folded, Paragraph, Table
from simlib.report.evidence import Evidence
from simlib.report.findings.differences import better_learners
from simlib.report.focus import findings
from simlib.report.goal_text import goal_answers, sizes_to_add

_WITHDRAWN = {"fails": "contradicted by this run", "unclear": "not clear at this many replicates"}


def verdict(evidence: Evidence) -> str:
    return _said(evidence, "verdict") or _computed(evidence)[0]


def _computed(evidence: Evidence) -> list[str]:
    """Return the computed sentences, of which the goals' answers come first."""
    answers = " ".join(goal_answers(evidence))
    return [answers, *findings(evidence)] if answers else findings(evidence)


def prose(evidence: Evidence) -> list[Block]:
    """Return a chapter's paragraphs, of which the answer is the first."""
    stated = _said(evidence, "verdict")
    first, *computed = [stated] if stated else _computed(evidence)
    effect = _said(evidence, "effect")
    answer = Paragraph(effect if stated else f"{first} {effect}", stated, "answer")
    blocks: list[Block] = [answer, *_withdrawn(evidence)]
    blocks += [] if stated else [Paragraph(_simulated(evidence), "What was simulated.")]
    if advice := " ".join(sizes_to_add(evidence)):
        blocks.append(Paragraph(advice, "Sizes to add.", "note"))
    blocks += [Bullets(list(map(Paragraph, computed)))] if computed else []
    blocks += [Paragraph(text, "Which learner is better.") for text in better_learners(evidence)]
    blocks += _paragraph(evidence.holding("advice"), "What to do.")
    if question := evidence.record["question"]:
        blocks.append(Paragraph(question, "The question.", "question"))
    blocks += _paragraph(evidence.holding("why"), "Why.")
    for claim in evidence.holding("exception"):
        blocks += _paragraph([claim], "An exception.")
    return blocks + _paragraph(evidence.holding("literature"), "The literature.")


def _simulated(evidence: Evidence) -> str:
    """Name the settings that the computed sentences are about."""
    parts = []
    for key, noun in {"learner": "learner", "data": "population", "metric": "metric"}.items():
        names = [each["name"] for each in evidence.entries[key].values()]
        parts.append(f"The {noun}{'s are' if names[1:] else ' is'} {listing(names, 8)}.")
    return (
        f"{' '.join(parts)} Datasets have n = {listing(map(str, evidence.record['n']), 12)} rows. "
        "A setting is one learner, population and n, and the truth is the fitted model's value of "
        "the metric on new data."
    )


def _said(evidence: Evidence, role: str) -> str:
    return " ".join(claim.text for claim in evidence.holding(role))


def _paragraph(claims: Sequence[Claim], lead: str) -> list[Paragraph]:
    see = dict.fromkeys(section_name(name) for claim in claims for name in claim.see)
    text = " ".join(claim.text for claim in claims)
    return [Paragraph(text, lead, see=tuple(see))] if text else []


def _withdrawn(evidence: Evidence) -> list[Paragraph]:
    claims = evidence.result.claims
    counts = {why: (claims.status == status).sum() for status, why in _WITHDRAWN.items()}
    if not any(counts.values()):
        return []
    reasons = ", and ".join(f"{amount} {why}" for why, amount in counts.items() if amount)
    text = f"Of the author's {count(len(claims), 'claim')}, the page leaves out {reasons}."
    if not evidence.holding("verdict"):
        text += " The answer above is computed from the tables."
    return [Paragraph(text, "Withdrawn.", "withdrawn")]


def checks(evidence: Evidence) -> list[Block]:
    """Return a table of the claims' conditions, without the text of any withdrawn claim."""
    table = evidence.result.claims[["role", "status", "condition"]]
    if table.empty:
        return []
    caption = "Each claim's condition, which must hold beyond Monte Carlo error in every cell."
    let = evidence.record["let"]
    names = [Paragraph(uncommented(source), f"{name} =") for name, source in let.items()]
    rows = [[role, status, uncommented(source)] for role, status, source in table.to_numpy()]
    grid = Table("claims", caption, ["Claim", "Status", "Condition"], rows, table, style="wrapped")
    blocks: list[Block] = [grid, Bullets(names, "note")] if names else [grid]
    return [Folded("How the claims were checked", blocks)]
