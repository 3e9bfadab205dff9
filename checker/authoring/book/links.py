"""The links from the book to its notebooks."""

from html import escape
from urllib.parse import quote

from checker.authoring.book.offers import COLAB, NO_ADDRESS, RUN, edition_prefix
from checker.i18n import language, tr


def download_link(address: str) -> str:
    return f'<a href="{quote(address)}" download>{tr("Download the notebook")}</a>'


def run_link(path: str, label: str, cell_id: str = "") -> str:
    address = f"{_root()}{RUN}/index.html?path={quote(path)}" + (cell_id and f"#cell-id={cell_id}")
    # A notebook keeps to one tab, where its Python goes on running.
    tab = escape(f"workbook {path}")
    return f'<a class="run" href="{address}" target="{tab}">{escape(label)}</a>'


def colab_link(path: str) -> str:
    name = escape(path.rpartition("/")[2])
    return (
        f'<a class="colab" href="{_root()}{COLAB}/{quote(path)}" download="{name}" '
        f'data-site="./{_root()}" data-placeholder="{NO_ADDRESS}">{tr("Copy for Colab")}</a>'
    )


def line_of(*links: str) -> str:
    return f'<p class="page-links">{" ".join(links)}</p>'


def _root() -> str:
    return "../" * edition_prefix(language()).count("/")
