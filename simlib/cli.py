"""The `simlib` command. Each command imports what it needs, so that `--help` is quick."""

import gc
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Annotated

import typer
from typer import Option

from simlib.errors import InputError

app = typer.Typer(
    help="How far can you trust a cross-validation estimate? Simulate it.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
Out = Annotated[Path, Option(help="Where results/ and reports/ go.")]
Replicates = Annotated[int | None, Option(min=1, help="Replaces each count.")]
Cores = Annotated[int | None, Option(min=1, help="Default: all.")]
Profile = Annotated[str | None, Option(help="slurm, or a Snakemake profile's folder.")]


@contextmanager
def _plain_errors() -> Iterator[None]:
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack a name's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except (InputError, OSError, ImportError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from None


@app.command()
def run(
    scenarios: Annotated[
        Path | None, typer.Argument(help="A scenario file or a folder. Default: the whole study.")
    ] = None,
    out: Out = Path(),
    replicates: Replicates = None,
    cores: Cores = None,
    profile: Profile = None,
) -> None:
    """Run scenarios through the Snakemake workflow, and write the report."""
    from simlib.pipeline.launch import launch

    with _plain_errors():
        typer.echo(f"The report is:\n{launch(scenarios, out, replicates, cores, profile)}")


@app.command()
def challenge(
    plugin: Annotated[Path, typer.Argument(help="A Python file that declares schemes.")],
    large: Annotated[bool, Option("--large", help="The large atlas, not its core.")] = False,
    replicates: Replicates = None,
    out: Out = Path(),
    cores: Cores = None,
    profile: Profile = None,
) -> None:
    """Set your schemes against the recommended one, on the atlas's datasets."""
    from simlib.pipeline.launch import launch_challenge

    with _plain_errors():
        page = launch_challenge(plugin, large, out, replicates, cores, profile)
        typer.echo(f"The report is:\n{page}")


@app.command()
def check(scenarios: Annotated[Path, typer.Argument(help="A scenario file or a folder.")]) -> None:
    """Check scenarios without running them, and show what they expand to."""
    from simlib.pipeline.overview import scenario_as_text
    from simlib.scenario.document import scenario_files
    from simlib.scenario.model import load_scenario

    with _plain_errors():
        for path in scenario_files(scenarios):
            typer.echo(scenario_as_text(load_scenario(path)))


@app.command()
def new(name: Annotated[Path, typer.Argument(help="The scenario's name, or a path.")]) -> None:
    """Write a starter scenario: into workflow/scenarios/ if that is here, else into this folder."""
    from simlib.scenario.document import write_starter

    with _plain_errors():
        typer.echo(f"Wrote {write_starter(name)}")


@app.command()
def replay(
    scenario: Annotated[Path, typer.Argument(help="A scenario file, or a default one's name.")],
    replicate: Annotated[int, Option(min=0, help="As in replicates.parquet.")] = 0,
    data: Annotated[str | None, Option(help="A label. Default: the first.")] = None,
    n: Annotated[int | None, Option(help="Default: the first.")] = None,
    learner: Annotated[str | None, Option(help="A label. Default: the first.")] = None,
    scheme: Annotated[str | None, Option(help="A label. Default: all.")] = None,
    out: Annotated[Path | None, Option(help="Default: replay/NAME-REPLICATE.")] = None,
) -> None:
    """Recompute one replicate, and export its data, folds and predictions as CSV."""
    from simlib.api.replay import replay

    with _plain_errors():
        chosen = {"data": data, "n": n, "learner": learner}
        typer.echo(replay(scenario, replicate, chosen, scheme, out))


@app.command()
def advise(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="The table: CSV or other text, .xlsx or Parquet.")],
    target: Annotated[str, Option(help="The column to predict.")],
    learner: Annotated[
        list[str] | None,
        Option(help="A model from `simlib list`. Repeat it to compare several."),
    ] = None,
    group: Annotated[
        str | None, Option(help="The column of groups, such as patients, to predict new ones.")
    ] = None,
    time: Annotated[
        list[str] | None,
        Option(help="The column of times, to predict later ones. Repeat it for year, month, day."),
    ] = None,
    horizon: Annotated[
        float, Option(help="How far ahead to predict: a share of the times, or a number of them.")
    ] = 0.2,
    ordered: Annotated[bool, Option("--ordered", help="The rows are in time order.")] = False,
    independent: Annotated[
        bool, Option("--independent", help="Do not search the table for groups or a time order.")
    ] = False,
    metric: Annotated[
        str | None, Option(help="How to score predictions. Default: rmse, error_rate or auc.")
    ] = None,
    positive: Annotated[str | None, Option(help="The positive class, as for recall or F1.")] = None,
    task: Annotated[
        str | None, Option(help="regression or classification. Default: what suits the target.")
    ] = None,
    drop: Annotated[list[str] | None, Option(help="A column to leave out; repeatable.")] = None,
    keep: Annotated[
        list[str] | None, Option(help="A column to use as a feature, even if it is an identifier.")
    ] = None,
    decimal: Annotated[str | None, Option(help="The file's decimal mark: '.' or ','.")] = None,
    day_first: Annotated[
        bool | None, Option("--day-first/--month-first", help="How to read a date like 05/01/2005.")
    ] = None,
    header: Annotated[bool, Option(help="Without a header, columns are named 1, 2, 3...")] = True,
    encoding: Annotated[str | None, Option(help="A text file's encoding, if not UTF-8.")] = None,
    sheet: Annotated[str | None, Option(help="The name of the workbook's sheet to read.")] = None,
    level: Annotated[
        float | None, Option(help="The confidence level. Default: 0.95, or 0.9 for later times.")
    ] = None,
    budget: Annotated[float, Option(help="The seconds allowed. Less time means fewer fits.")] = 60,
    seed: Annotated[int, Option(help="The random seed for the folds and the model.")] = 0,
    out: Annotated[Path, Option(help="The folder for the page and its files.")] = Path("advice"),
) -> None:
    """Estimate how well a model predicts a column of your table, with a confidence interval.

    The table is first checked for groups, a time order and leaks, and the folds respect what is
    found. The model is ridge or logistic regression, unless you name others. The answer is
    printed, and saved as a page with a script that reproduces it. For example:

    \b
      simlib advise data.csv --target price
      simlib advise visits.xlsx --target ill --group patient --metric auc
      simlib advise data.csv --target y --learner '{kind: knn, neighbors: 3}'
    """
    started = monotonic()
    from simlib.advisor.advice_page import check_free
    from simlib.advisor.advise import advise
    from simlib.advisor.script import ROWS, SCRIPT
    from simlib.scenario.document import read_entry

    with _plain_errors():
        if (out / ROWS).resolve() == file.resolve():
            raise InputError(f"{file} would be overwritten. Choose another --out.")
        own = "file", "target", "learner", "budget", "out"  # the others go to `advise` as they are
        options = {name: value for name, value in context.params.items() if name not in own}
        learners = [read_entry(each) for each in learner] if learner else None
        check_free(out)
        budget = max(budget - (monotonic() - started), budget / 4)  # the imports count too
        advice = advise(file, target, learners, budget=budget, **options)
        typer.echo(str(advice).replace("−", "-"))
        typer.echo(f"Wrote {advice.write(out)}, and the code in {out / SCRIPT}")


@app.command("list")
def list_kinds(
    plugin: Annotated[list[Path] | None, Option(help="Show this file's kinds too.")] = None,
    markdown: Annotated[bool, Option("--markdown", help="As a Markdown page.")] = False,
) -> None:
    """List every population, learner, scheme, interval and metric, with its settings."""
    from simlib.scenario.catalog import Catalog
    from simlib.scenario.reference import kinds_as_markdown, kinds_as_text

    with _plain_errors():
        typer.echo((kinds_as_markdown if markdown else kinds_as_text)(Catalog(plugin or [])))
