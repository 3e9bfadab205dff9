"""The students' wheel, and copies of the notebooks whose first cell installs it."""

import json
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, urlsplit

import nbformat

from checker.authoring.book.offers import COLAB, NO_ADDRESS, RUN, Offer
from checker.authoring.site.archives import write_files, zipped
from checker.authoring.site.wheel import wheel_files, wheel_stem
from checker.i18n import tr, using_language

# The wheel's name is looked up, so that a copy goes on working when the site gets a new version.
INSTALL = """\
# {comment}
from urllib.request import urlopen, urlretrieve

site = "{site}"
wheel = site + "wheel/" + urlopen(site + "wheel/latest.txt").read().decode()
%pip install -q {{wheel}}"""


def write_colab(site: Path, offers: Sequence[Offer], address: str | None) -> None:
    if address and urlsplit(address).scheme not in ("http", "https"):
        raise ValueError(tr("The site's address must start with https:// or http://."))
    known = quote(address.rstrip("/"), safe=":/%[]") + "/" if address else NO_ADDRESS
    wheel = f"{wheel_stem()}-py3-none-any.whl"
    write_files(site / "wheel", {wheel: zipped(wheel_files()), "latest.txt": wheel.encode()})
    write_files(site / COLAB, {offer.path: _copy(offer, known) for offer in offers})


def _copy(offer: Offer, address: str) -> bytes:
    with using_language(offer.language):
        comment = tr("Run this cell first, each time that you open the notebook.")
    lines = [INSTALL.format(comment=comment, site=address)]
    for folder in sorted({name.rpartition("/")[0] for name in offer.data} - {""}):
        lines.append(f"import os; os.makedirs({_literal(folder)}, exist_ok=True)")
    for name in offer.data:
        url = quote(f"{RUN}/files/{offer.folder}{name}")
        lines.append(f'urlretrieve(site + "{url}", {_literal(name)});')
    install = nbformat.v4.new_code_cell("\n".join(lines), id="install")
    copy = nbformat.from_dict({**offer.notebook, "cells": [install, *offer.notebook.cells]})
    return nbformat.writes(copy).encode()


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
