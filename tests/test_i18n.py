from concurrent.futures import ThreadPoolExecutor

import pytest

from checker import set_language
from checker.answers.problem import compute
from checker.cli import main
from checker.i18n import spellings, tr


def test_a_key_computes_in_english_while_other_threads_stay_japanese():
    set_language("ja")
    with ThreadPoolExecutor() as threads:
        here, there = compute(lambda: (tr("control"), threads.submit(tr, "control").result()))
    assert (here, there, tr("control")) == ("control", "対照", "対照")


def test_a_label_is_known_by_either_spelling():
    assert spellings("control") & spellings("対照")
    assert not spellings("control") & spellings("聴音")


def test_an_unknown_language_is_refused():
    with pytest.raises(ValueError, match="en, ja"):
        set_language("jp")


def test_the_help_follows_the_language(capsys):
    with pytest.raises(SystemExit):
        main(["grade", "--help", "--lang", "ja"])
    assert "名簿" in capsys.readouterr().out
