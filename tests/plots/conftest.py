import logging
import warnings

import matplotlib.pyplot as plt
import pytest

from checker import datasets, models


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="session")
def post():
    data = datasets.perceived_time("S1")
    return models.two_factor(data, "seconds", "condition", "state", draws=4000, seed=1)


@pytest.fixture
def render(caplog):
    """Draw a figure, failing on a missing glyph, a missing font or a collapsed layout."""

    def draw(figure):
        with warnings.catch_warnings(), caplog.at_level(logging.WARNING):
            warnings.simplefilter("error")
            figure.canvas.draw()
        assert not caplog.records

    return draw
