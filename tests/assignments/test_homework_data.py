"""An ID keeps its homework data. Never update a digest: give changed data a new assignment."""

import hashlib

import numpy as np
import pandas as pd
import pytest

from checker import datasets
from checker.content import assignment_folders
from checker.i18n import LANGUAGES, using_language

FOLDERS = {folder.name: folder for folder in assignment_folders() if folder.name.startswith("hw")}
IDS = ("A0123", "2027-0456")
PINNED = {
    "hw01": ("guinea_pig_records", "af16e26cc6288a60"),
    "hw01b": ("stone_sample", "ea1d1ca91d60f60b"),
    "hw02": ("light_sample", "eb46d4d150f2f038"),
    "hw03": ("guinea_pig_sample", "95197eca55085ee5"),
    "hw04": ("litter_sample", "104ef68b272e5c14"),
    "hw04b": ("loom_sample", "3119b2c4e44f54bd"),
    "hw04c": ("jaw_sample", "e6b6066ad2bcfd60"),
    "hw05": ("accident_sample", "f6ecfc2872474d00"),
    "hw06": ("lower_deck_sample", "894ff38e3a6c482f"),
    "hw07": ("tenant_sample", "e4f7d43df3588f0f"),
    "hw08": ("shuffled_accidents", "7be37a2a7d592e0b"),
    "hw09": ("city_sample", "12af98b02ad8c1fb"),
    "hw10": ("arthritis_sample", "7a30582b583b1002"),
    "hw10b": ("crash_sample", "bd03037f87275fa7"),
    "hw11": ("animal_sample", "730d3a66cb326c7a"),
}


def numbers(data):
    """The same in every language: a level counts as its place among the levels."""
    if isinstance(data, pd.DataFrame):
        data = [
            column if column.dtype.kind in "if" else pd.factorize(column)[0]
            for _, column in data.items()
        ]
    return np.asarray(data, dtype=float).round(6).tolist()


def digest(name, function):
    sheets = [datasets.read_measurements(path) for path in FOLDERS[name].glob("*.csv")]
    made = [numbers(getattr(datasets, function)(each, *sheets)) for each in IDS]
    return hashlib.sha256(repr(made).encode()).hexdigest()[:16]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", FOLDERS)
def test_an_id_keeps_its_data(name, language):
    function, pinned = PINNED[name]
    assert f"datasets.{function}(student_id" in (FOLDERS[name] / f"{name}.md").read_text("utf-8")
    with using_language(language):
        assert digest(name, function) == pinned
