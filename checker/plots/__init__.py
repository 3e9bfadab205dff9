"""Figures. Each function draws on `ax`, or on a new figure, and returns the Axes."""

from checker.i18n import language
from checker.plots.chains import traces
from checker.plots.counts import bars
from checker.plots.distributions import densities, exceedance_curve
from checker.plots.fits import chi_square, ipf_convergence
from checker.plots.fonts import enable_japanese
from checker.plots.graphs import model_graph
from checker.plots.grids import decomposition, heatmap, probability_matrix
from checker.plots.intervals import forest
from checker.plots.means import mean_plot, strip
from checker.plots.mosaics import mosaic
from checker.plots.sliders import Menu, Range, Slider, slider
from checker.plots.style import COLOURS

__all__ = [
    "COLOURS",
    "Menu",
    "Range",
    "Slider",
    "bars",
    "chi_square",
    "decomposition",
    "densities",
    "enable_japanese",
    "exceedance_curve",
    "forest",
    "heatmap",
    "ipf_convergence",
    "mean_plot",
    "model_graph",
    "mosaic",
    "probability_matrix",
    "slider",
    "strip",
    "traces",
]

# `checker.set_language` does this when it is called after the import.
if language() == "ja":
    enable_japanese()
