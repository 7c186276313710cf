"""Awkward scenarios give sensible chapters, whole pages and legible figures."""

import re
from dataclasses import replace

import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

import simlib
from simlib.core.words import listing
from simlib.files.result_files import chapter_pages
from simlib.report.figures.canvas import DPI, WIDTH, compose
from simlib.report.formats import markdown_text
from simlib.report.latex import latex_text
from simlib.report.palette import scheme_keys
from simlib.report.render import write_chapter, write_front
from simlib.report.tabulation import excerpt, table_of
from simlib.scenario.model import load_scenario
from tests.report.pages import check_links, leave_empty, text_of
from tests.support import store

MARKUP = r"<b>A & B</b> {x} $5 $\frac 100% _a_ | [c](d)"
CLAIMED = "<b>Mine</b> {{x}} $\\frac _a_ | [c](d)"
BASE = {"replicates": 60, "n": 20, "data": "linear", "learners": "ols", "schemes": "kfold"}
SCENARIOS = {
    "one-cell": {},
    "one-replicate": {"replicates": 1, "schemes": ["holdout", "kfold", "loo"]},
    "three-sweeps": {
        "n": [20, 40],
        "data": {"kind": "linear", "noise_sd": [0.5, 1, 2]},
        "learners": {"kind": "ridge", "alpha": [1, 10]},
        "schemes": [{"kind": "kfold", "folds": [2, 5, 30]}, "resubstitution"],
    },
    "failures": {
        "n": 8,
        "learners": {"kind": "knn", "neighbors": 5},
        "schemes": [{"kind": "kfold", "folds": [2, 4]}, "loo"],
    },
    "all-failed": {"n": 6, "learners": "knn", "schemes": {"kind": "kfold", "folds": 2}},
    "heavy-tails": {
        "n": 10,
        "data": "sine",
        "learners": {"kind": "polynomial", "degree": 4},
        "schemes": [{"kind": "kfold", "folds": [2, 5]}, "loo"],
    },
    "no-error": {
        "data": {"kind": "linear", "signal": 0, "noise_sd": 0},
        "schemes": ["holdout", "kfold", "loo"],
    },
    "extreme-noise": {
        "data": {"kind": "linear", "noise_sd": [1e-12, 1e100]},
        "schemes": ["holdout", "kfold"],
    },
    "displaced-defaults": {
        "data": {"kind": "logistic", "prevalence": 0.4, "auc": 0.8},
        "learners": "lda",
    },
    "markup": {
        "title": MARKUP,
        "question": MARKUP,
        "part": MARKUP,
        "code": f"print({MARKUP!r})  # ```",
        "claims": [
            {role: CLAIMED, "when": "rmse() > 0", **more}
            for role, more in [
                ("verdict", {}),
                ("advice", {"see": ["one-cell", "nowhere"]}),
                ("brief", {"topic": MARKUP}),
                ("caption", {"figure": "beside-truth"}),
            ]
        ],
        "learners": [{"kind": "ols", "label": MARKUP}, {"kind": "knn", "label": "W" * 90}],
        "schemes": [
            {"kind": "kfold", "label": "=1+1"},
            {"kind": "loo", "label": MARKUP * 2},
            "resubstitution",
        ],
    },
}


@pytest.fixture
def study(tmp_path, monkeypatch):
    """A report whose figures are checked in place of being saved. A lone chapter's are saved."""

    def check(plot, path):
        check_labels(compose(plot), path)
        leave_empty(plot, path)

    monkeypatch.setattr("simlib.report.page_files.save", check)
    for name, changes in SCENARIOS.items():
        store(replace(load_scenario(BASE | changes), name=name), tmp_path / name)
    folders = [tmp_path / name for name in SCENARIOS]
    for index in range(len(folders)):
        write_chapter(folders, index, tmp_path / "reports")
    write_front(list(map(simlib.load, folders)), tmp_path / "reports")
    return tmp_path


def chapter(study, name):
    return text_of(study / f"reports/chapters/{name}.html")


def test_the_pages(study):
    """One test, so that parallel workers do not each render the report."""
    check_links(study / "reports")
    check_navigation(study / "reports")
    check_chapters(study)
    check_text_stays_text(study)


def check_navigation(reports):
    """Following "Next" from the first chapter visits them all, and each links back."""
    visited = ["one-cell.html"]
    while found := re.search(
        'rel="next" href="(.*?)"', (reports / "chapters" / visited[-1]).read_text()
    ):
        assert f'rel="prev" href="{visited[-1]}"' in (reports / "chapters" / found[1]).read_text()
        visited.append(found[1])
    assert visited == [f"{name}.html" for name in SCENARIOS]
    assert all(f"chapters/{each}" in (reports / "index.html").read_text() for each in visited)
    assert re.findall(r"\[→ .*?\]\((.*?)\)", (reports / "chapters/markup.md").read_text()) == [
        "one-cell.md"
    ]


def check_chapters(study):
    expected = {
        "one-cell": "Estimates from 10-fold typically miss",
        "one-replicate": "no difference is called clear",
        "three-sweeps": "Not applicable in 6 cells (30-fold; n = 20)",
        "failures": "60 of 60 replicates failed. The commonest reason: 5 neighbours",
        "all-failed": "Every replicate failed",
        "heavy-tails": "a few outliers dominate the RMSE",
        "no-error": "shows no clear bias",
        "extreme-noise": "2 cells with errors too large to square",
        "displaced-defaults": "(correlation 0; prevalence 0.4; auc 0.8)",
    }
    for name, phrase in expected.items():
        assert phrase in chapter(study, name)
        assert not re.search(r"\b(nan|inf|None)\b", chapter(study, name))
    assert "against the noise sd" in chapter(study, "three-sweeps")


def check_text_stays_text(study):
    reports = study / "reports"
    assert f"\n{MARKUP}\n" in chapter(study, "markup")
    assert chapter(study, "markup").count(CLAIMED.format()) == 3
    assert SCENARIOS["markup"]["code"] in chapter(study, "markup")
    assert text_of(reports / "index.html").count(CLAIMED.format()) == 2
    markdown = (reports / "chapters/markup.md").read_text()
    assert f"# {markdown_text(MARKUP)}\n" in markdown
    assert f"``````python\n{SCENARIOS['markup']['code']}\n``````\n" in markdown
    assert latex_text(MARKUP) in (reports / "tables/markup/markup-results.tex").read_text()
    assert pd.read_csv(reports / "tables/markup/markup-results.csv").Scheme[0] == "'=1+1"
    assert simlib.load(study / "markup").summary.scheme[0] == "=1+1"


def check_labels(figure, name):
    """No text overlaps another, or crosses the edge at which its panel is cut out."""
    canvas = FigureCanvasAgg(figure)
    renderer, drawn = canvas.get_renderer(), []
    renderer.draw_text = lambda *_, mtext=None, **__: drawn.append(mtext)
    figure.draw(renderer)
    legend = [text for each in figure.legends for text in each.get_texts()]
    texts = [
        text for text in {*drawn, *figure.texts} if text and text.get_text() not in ("", "↑", "↓")
    ]
    boxes = {text: text.get_window_extent(renderer) for text in texts}
    for text, box in boxes.items():
        assert all(figure.bbox.contains(*corner) for corner in box.corners()), (name, text)
        assert text in legend or box.x0 // (WIDTH * DPI) == box.x1 // (WIDTH * DPI), (name, text)
    for text, box in boxes.items():
        assert box.count_overlaps(boxes.values()) == 1, (name, text)


def test_a_lone_chapter_is_the_front_page_and_its_download_stands_alone(tmp_path):
    schemes = ["holdout", {"kind": "kfold", "label": MARKUP}]
    result = simlib.run(BASE | {"title": "My question?", "schemes": schemes, "focus": "bias"})
    reports = result.write(tmp_path).parent
    check_links(reports)
    figure = reports / "figures/scenario/beside-truth"
    assert Image.open(figure.with_suffix(".png")).width == WIDTH * DPI
    assert figure.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
    assert "The design" in text_of(reports / "index.html")
    assert not (reports / "chapters").exists()
    assert "snakemake replicate" not in text_of(reports / "methods.html")
    table = pd.read_csv(reports / "tables/scenario/scenario-results.csv")
    assert table.Scheme.tolist() == ["holdout 80/20", MARKUP]
    assert set(table.Metric) == {"mean squared error"}
    summary = result.summary
    assert table["RMSE / truth"].tolist() == pytest.approx(list(summary.rmse / summary.truth))
    assert table["Bias: standard error"].tolist() == pytest.approx(list(summary.bias_mcse))
    assert "{My question? Est" in (reports / "tables/scenario/scenario-results.tex").read_text()


def test_no_chapter_takes_the_name_of_another_page():
    names = [page.name for page in chapter_pages(["Atlas", "a b", "A-B", "../index", "é"])]
    assert len({*names, "atlas", "index"}) == 7
    assert all(re.fullmatch("[a-z0-9-]+", name) for name in names)


def test_a_page_shows_whole_groups_of_a_long_table_from_the_first_to_the_last():
    rows = [
        {"n": n, "Scheme": f"s{scheme}", "Kept": n + scheme, "Dropped": 0}
        for n in range(1, 22)
        for scheme in range(12)
    ]
    shown = excerpt(table_of("long", "", rows, 2, ["n", "Scheme", "Kept"]))
    assert shown.header == ["Scheme", "Kept"]
    assert list(shown.groups) == ["n = 1", "n = 11", "n = 21"]
    assert shown.groups["n = 11"][-1] == ["s11", "22"]
    assert shown.note == "36 of 252 rows are shown."


def test_the_recommended_scheme_keeps_its_colour_at_any_settings():
    first = load_scenario(BASE | {"schemes": "recommended"}).design()["entries"]["scheme"]
    changed = first[0] | {"label": "changed", "settings": first[0]["settings"] | {"horizon": 0.25}}
    second = [changed, first[0]]
    [usual] = scheme_keys(first, first + second).values()
    changed, another = scheme_keys(second, first + second).values()
    assert usual[1:] == changed[1:]
    assert (another.colour, another.marker != usual.marker) == (usual.colour, True)


def test_a_comma_in_a_number_does_not_turn_a_lists_commas_into_semicolons():
    assert listing(["30", "1,000", "10,000"]) == "30, 1,000 and 10,000"
    assert listing(["a, b", "c", "d"]) == "a, b; c and d"


def test_escapes():
    assert markdown_text("<b>_a_b_ | $5") == r"&lt;b&gt;\_a_b\_ \| \$5"
    assert markdown_text("1. a") == r"1\. a"


def test_a_notebook_shows_the_table_and_the_figures():
    result = simlib.run(BASE | {"title": MARKUP, "focus": "bias"})
    html = result._repr_html_()
    assert "<table" in html
    assert "<b>" not in html
    assert html.count("data:image/png") == len(result.figures()) > 0
