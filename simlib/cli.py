"""The `simlib` command. Each command imports what it needs, so that `--help` is quick."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from simlib.errors import InputError

app = typer.Typer(
    help="How far can you trust a cross-validation estimate? Simulate it.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from None


@app.command()
def run(
    scenarios: Annotated[
        Path | None, typer.Argument(help="A scenario file or a folder. Default: the whole study.")
    ] = None,
    out: Annotated[Path, typer.Option(help="Where results/ and reports/ go.")] = Path(),
    replicates: Annotated[int | None, typer.Option(min=1, help="Replaces each count.")] = None,
    cores: Annotated[int | None, typer.Option(min=1, help="Default: all.")] = None,
) -> None:
    """Run scenarios through the Snakemake workflow, and write the report."""
    from simlib.pipeline.launch import launch

    with _plain_errors():
        code = launch(scenarios, out, replicates, cores)
    raise typer.Exit(code)


@app.command()
def check(scenarios: Annotated[Path, typer.Argument(help="A scenario file or a folder.")]) -> None:
    """Check scenarios without running them, and show what they expand to."""
    from simlib.scenario.document import scenario_files
    from simlib.scenario.model import load_scenario
    from simlib.scenario.reference import scenario_as_text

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
    replicate: Annotated[int, typer.Option(min=0, help="As in replicates.parquet.")] = 0,
    data: Annotated[str | None, typer.Option(help="A label. Default: the first.")] = None,
    n: Annotated[int | None, typer.Option(help="Default: the first.")] = None,
    learner: Annotated[str | None, typer.Option(help="A label. Default: the first.")] = None,
    scheme: Annotated[str | None, typer.Option(help="A label. Default: all.")] = None,
    out: Annotated[Path | None, typer.Option(help="Default: replay/NAME-REPLICATE.")] = None,
) -> None:
    """Recompute one replicate, and export its data, folds and predictions as CSV."""
    from simlib.replay import replay

    with _plain_errors():
        chosen = {"data": data, "n": n, "learner": learner}
        typer.echo(replay(scenario, replicate, chosen, scheme, out))


@app.command("list")
def list_kinds(
    plugin: Annotated[list[Path] | None, typer.Option(help="Show this file's kinds too.")] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="As a Markdown page.")] = False,
) -> None:
    """List every population, learner, scheme and metric, with its settings."""
    from simlib.scenario.catalog import Catalog
    from simlib.scenario.reference import kinds_as_markdown, kinds_as_text

    with _plain_errors():
        typer.echo((kinds_as_markdown if markdown else kinds_as_text)(Catalog(plugin or [])))
