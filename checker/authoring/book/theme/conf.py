"""Sphinx's settings for one edition; WORKBOOK_LANG says which."""

import shutil
from importlib.resources import files
from pathlib import Path

from sphinx.application import Sphinx

from checker import i18n
from checker.authoring.book.pages import FRONT, TITLE
from checker.authoring.book.search import JapaneseSearch
from checker.i18n import tr

language = i18n.language()
project = html_title = tr(TITLE)
root_doc = FRONT
extensions = ["myst_nb"]
smartquotes = False

nb_execution_mode = "off"
nb_output_stderr = "remove"  # Such as Matplotlib's word that it is building its font cache.
nb_merge_streams = True
nb_render_markdown_format = "myst"
nb_render_image_options = {"alt": tr("The figure that the code above draws")}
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
    "search_bar_text": tr("Search the book"),
}
html_static_path = ["static"]
html_css_files = ["book.css"]
html_context = {"default_mode": "auto"}
html_copy_source = False
html_use_index = False
# An excerpt could quote a folded solution, and cannot be fetched from a file:// page.
html_show_search_summary = False


def copy_mathjax(app: Sphinx) -> None:
    shutil.copytree(
        str(files("jupyter_server_mathjax") / "static"),
        Path(app.outdir, "_static", "mathjax"),
        ignore=shutil.ignore_patterns("localization", "mathmaps", "SVG"),
    )


def setup(app: Sphinx) -> None:
    app.add_search_language(JapaneseSearch)
    app.connect("builder-inited", copy_mathjax)
