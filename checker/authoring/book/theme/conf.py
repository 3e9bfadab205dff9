"""Sphinx's settings for one edition; WORKBOOK_LANG says which."""

import json
import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.errors import SphinxError

from checker import i18n
from checker.authoring.book.pages import FRONT, TITLE
from checker.authoring.book.search import sections
from checker.i18n import tr

# From each edition to the other: its language, its folder, and its name for itself.
OTHER_EDITION = {"en": ("ja", "ja/", "日本語"), "ja": ("en", "../", "English")}

language = i18n.language()
project = html_title = str(tr(TITLE))  # Sphinx warns of a subclass.
root_doc = FRONT
extensions = ["myst_nb"]
smartquotes = False

nb_execution_mode = "off"
nb_output_stderr = "remove"  # Such as Matplotlib's word that it is building its font cache.
nb_merge_streams = True
nb_render_markdown_format = "myst"
nb_render_image_options = {"alt": tr("The figure that the code above draws")}
nb_code_prompt_show = tr("Show the code")
nb_code_prompt_hide = tr("Hide the code")
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_update_mathjax = False

mathjax_path = "mathjax/MathJax.js"
mathjax2_config = {
    "config": ["TeX-AMS-MML_HTMLorMML-full.js"],
    "tex2jax": {"ignoreClass": "bd-article|tex2jax_ignore", "processClass": "math"},
    # The package ships this one font.
    "HTML-CSS": {
        "webFont": "STIX-Web",
        "availableFonts": [],
        "preferredFont": None,
        "imageFont": None,
    },
    "fast-preview": {"disabled": True},
    "showMathMenu": False,
    "messageStyle": "none",
}

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "use_fullscreen_button": False,
    "footer_content_items": [],
    "navbar_persistent": [],
    "article_header_end": ["other-edition.html", "article-header-buttons.html"],
    "search_bar_text": tr("Search the book"),
}
html_static_path = ["static"]
html_css_files = ["book.css"]
html_js_files = ["book.js", "finding.js"]
templates_path = ["templates"]
html_context = {
    "default_mode": "auto",
    "search_found": tr("Sections found:"),
    "search_none": tr("No section holds all of these words."),
}
html_context.update(
    zip(("other_language", "other_folder", "other_name"), OTHER_EDITION[language], strict=True)
)
html_copy_source = False
html_use_index = False
searched: list[dict[str, str]] = []


def copy_mathjax(app: Sphinx) -> None:
    shutil.copytree(
        str(files("jupyter_server_mathjax") / "static"),
        Path(app.outdir, "_static", "mathjax"),
        ignore=shutil.ignore_patterns("localization", "mathmaps", "SVG"),
    )


def use_english_anchors(app: Sphinx, doctree: nodes.document) -> None:
    page = app.env.docname
    anchors = json.loads(Path(app.srcdir).with_name("anchors.json").read_bytes())[page]
    found = list(doctree.findall(nodes.section))
    if len(found) != len(anchors) and page != FRONT:
        raise SphinxError(f"{page} ({language}) has other headings than the English chapter.")
    for section, anchor in zip(found, anchors, strict=False):
        section["ids"] = [anchor]


def note_sections(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if doctree:
        searched.extend(sections(page, context["body"]))


def write_sections(app: Sphinx, error: Exception | None) -> None:
    script = f"const SECTIONS = {json.dumps(searched, ensure_ascii=False)};"
    Path(app.outdir, "_static", "sections.js").write_text(script, encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", use_english_anchors, priority=100)  # before the contents are made
    app.connect("html-page-context", note_sections)
    app.connect("build-finished", write_sections)
    app.connect("builder-inited", copy_mathjax)
