"""Reads the pages of a written report."""

import re
from html import unescape
from html.parser import HTMLParser


def leave_empty(_, path):
    """Stand in for the slow saving of a figure, with empty files that links can lead to."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for suffix in (".png", ".pdf"):
        path.with_suffix(suffix).touch()


def text_of(page):
    """Return what a reader sees on an HTML page."""
    return unescape(re.sub("<[^>]+>", "", page.read_text().partition("</head>")[2]))


def tags_of(page):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page.read_text())
    return tags


def check_links(reports):
    """Every link leads to a file of the reader's own format, and every figure is on a page."""
    images = set()
    for page in (each for each in reports.rglob("*.md") if each.with_suffix(".html").exists()):
        images |= _linked_from(page)
    images |= _linked_from(reports / "README.md")
    assert images == set(reports.resolve().glob("figures/*/*.png"))
    for page in (each for each in reports.rglob("*.html") if "explorer" not in each.name):
        tags = tags_of(page)
        anchors = {f"#{attributes['id']}" for _, attributes in tags if "id" in attributes}
        for tag, attributes in tags:
            assert tag not in ("b", "script")
            assert tag != "img" or attributes["alt"]
            if target := attributes.get({"a": "href", "img": "src"}.get(tag)):
                assert target in anchors or (page.parent / target).is_file(), (page, target)
                assert not target.endswith(".md")


def _linked_from(page):
    """Check a Markdown page's links, and return its images."""
    prose = re.sub(r"(?ms)^(`{3,})python$.*?^\1$", "", page.read_text())
    paths = {(page.parent / each).resolve() for each in re.findall(r"[^\\]\]\(([^#)]+)\)", prose)}
    assert all(path.is_file() for path in paths), page
    return {path for path in paths if path.suffix == ".png"}
