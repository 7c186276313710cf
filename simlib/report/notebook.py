"""A result in a notebook: the same findings, table and figures as its chapter."""

from base64 import b64encode
from io import BytesIO

from matplotlib.figure import Figure

from simlib.report.blocks import Paragraph, flattened
from simlib.report.caveats import caveats
from simlib.report.chapter import cell_table
from simlib.report.evidence import Evidence
from simlib.report.figures.canvas import compose, styled
from simlib.report.figures.choose import plots
from simlib.report.formats import fill
from simlib.report.prose import prose
from simlib.results.result import Result


@styled()
def figures(result: Result) -> dict[str, Figure]:
    return {plot.name: compose(plot) for plot in plots(Evidence(result))}


@styled()
def as_html(result: Result) -> str:
    evidence, images = Evidence(result), []
    for plot in plots(evidence):
        compose(plot).savefig(buffer := BytesIO(), format="png", dpi=100)
        images.append((f"{plot.lesson} {plot.caption}", b64encode(buffer.getvalue()).decode()))
    words = flattened(prose(evidence))
    sentences = [f"{each.lead} {each.text}" for each in words if isinstance(each, Paragraph)]
    content = {"sentences": sentences + caveats(evidence), "table": cell_table(evidence)}
    return fill("notebook.html", title=result.record["title"], images=images, **content)
