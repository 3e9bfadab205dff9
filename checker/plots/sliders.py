"""A figure that is redrawn as its sliders move, and is a still picture where they cannot."""

import traceback
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from html import escape
from io import BytesIO
from math import isfinite
from numbers import Integral, Real
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.backends.backend_agg import FigureCanvasAgg

from checker.i18n import tr
from checker.models.draws import whole_number
from checker.plots import style
from checker.plots.fonts import supply_font
from checker.plots.labels import columns

DPI = 100
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


@dataclass(frozen=True)
class Range:
    """A slider from `low` to `high`. It gives integers if all the numbers here are integers."""

    low: float
    high: float
    step: float | None = None
    start: float | None = None
    label: str | None = None

    def __post_init__(self) -> None:
        if not (
            all(isinstance(x, Real) and isfinite(x) for x in self._numbers())
            and self.low < self.high
            and (self.step is None or self.step > 0)
            and self.low <= self.first <= self.high
        ):
            raise ValueError(
                tr("A Range needs low < high, a step above 0, and a start between low and high.")
            )

    def _numbers(self) -> list[Any]:
        return [self.low, self.high, *(x for x in (self.step, self.start) if x is not None)]

    @property
    def is_whole(self) -> bool:
        return all(isinstance(x, Integral) for x in self._numbers())

    @property
    def first(self) -> float:
        value = self.low if self.start is None else self.start
        return int(value) if self.is_whole else float(value)


@dataclass(frozen=True)
class Menu:
    """A list or a dict of options, under a label other than its argument's name."""

    options: Iterable[Any]
    label: str


class Slider:
    """What `slider` shows. `still` is the PNG of the starting values."""

    def __init__(
        self,
        draw: Callable[..., object],
        ranges: Mapping[str, Any],
        panels: int,
        size: tuple[float, float],
    ) -> None:
        self._draw, self._panels, self._size = draw, panels, size
        self._ranges = {name: _choices(name, given) for name, given in ranges.items()}
        self._labels = {
            name: each.label if isinstance(each, Range | Menu) else None
            for name, each in ranges.items()
        }
        self._start = {
            name: each.first if isinstance(each, Range) else each[0][1]
            for name, each in self._ranges.items()
        }
        self.still = self.render()

    def render(self, **values: Any) -> bytes:
        """The PNG for these values; the others are at their start."""
        before, png = plt.get_fignums(), BytesIO()
        try:
            figure = style.new_figure(self._size)
            axes = figure.subplots(1, self._panels, squeeze=False)[0]
            for ax in axes:
                style.canvas(ax, None)
            self._draw(axes if self._panels > 1 else axes[0], **(self._start | values))
            supply_font(figure)
            figure.set_dpi(DPI)
            # savefig would lay the figure out in a draw of its own, and then draw it again.
            FigureCanvasAgg(figure).print_png(png, pil_kwargs={"compress_level": 3})
        finally:
            for made in set(plt.get_fignums()) - set(before):
                plt.close(made)
        return png.getvalue()

    def widget(self) -> Any:
        """The controls, the picture and a place for errors, as one ipywidgets box."""
        import ipywidgets as widgets

        controls = {
            name: _control(self._labels[name] or name, each) for name, each in self._ranges.items()
        }
        width = 2 + max((0.6 * columns(c.description) for c in controls.values()), default=0)
        for control in controls.values():
            control.style.description_width = f"{width:.0f}em"
            control.layout = {"width": f"{width + 28:.0f}em", "max_width": "98%"}
        # Swapping an Image's bytes does not flicker, as clearing an Output would.
        picture = widgets.Image(value=self.still, layout={"max_width": "100%"})
        problem = widgets.HTML(layout={"display": "none"})

        # The browser holds back further moves until the kernel is idle, so no queue builds up.
        def redraw(_: object) -> None:
            try:
                values = {name: _value(self._ranges[name], c) for name, c in controls.items()}
                picture.value = self.render(**values)
                failure = ""
            except Exception:
                failure = traceback.format_exc(limit=-3)
            problem.value = f'<pre style="line-height:1.3">{escape(failure)}</pre>'
            problem.layout.display = None if failure else "none"
            picture.layout.visibility = "hidden" if failure else None

        for control in controls.values():
            control.observe(redraw, "value")
        layout = {"align_items": "flex-start"}
        return widgets.VBox([*controls.values(), problem, picture], layout=layout)

    def _ipython_display_(self) -> None:
        """`slider` has already shown it."""


def slider(
    draw: Callable[..., object],
    /,
    *,
    panels: int = 1,
    figsize: tuple[float, float] | None = None,
    **ranges: Any,
) -> Slider:
    """Show `draw(ax, **values)` with a control for each value: a `Range`, a list or a `Menu`.

    With `panels=2` or more, `draw` gets an array of Axes. `figsize` is in inches.
    """
    from IPython import get_ipython
    from IPython.display import display

    panels = whole_number("panels", panels, 1)
    size = figsize or (style.SIZE if panels == 1 else (min(4.4 * panels, 11), 3.8))
    shown = Slider(draw, ranges, panels, size)
    if get_ipython() is not None:
        # Spelt out, because ipywidgets 7 and 8 have different private methods for it.
        view = {"model_id": shown.widget().model_id, "version_major": 2, "version_minor": 0}
        still, hint = (
            b64encode(shown.still).decode("ascii"),
            tr("Run this cell to use the sliders."),
        )
        display({WIDGET_VIEW: view, "image/png": still, "text/plain": hint}, raw=True)
        # In a reopened notebook no code runs to say so, and the widget may not load at all.
        hint = escape(tr("If the picture is missing or does not move, run this cell again."))
        display({"text/html": f'<small class="workbook-help">{hint}</small>'}, raw=True)
    return shown


def _choices(name: str, given: Any) -> Range | list[tuple[str, Any]]:
    if isinstance(given, Range):
        return given
    given, options = given.options if isinstance(given, Menu) else given, []
    if isinstance(given, Mapping):
        options = [(str(label), value) for label, value in given.items()]
    elif isinstance(given, tuple) and all(isinstance(x, Real) for x in given):
        pass  # (0, 1, 0.1) is meant as a range, and must not become three options
    elif isinstance(given, Iterable) and not isinstance(given, str):
        options = [(str(value), value) for value in given]
    if not options:
        raise ValueError(tr("{name} must be a plots.Range or a list of options.", name=name))
    return options


def _value(given: Range | list[tuple[str, Any]], control: Any) -> Any:
    return control.value if isinstance(given, Range) else given[control.value][1]


def _control(label: str, given: Range | list[tuple[str, Any]]) -> Any:
    import ipywidgets as widgets

    if not isinstance(given, Range):
        # A menu compares its values with ==, which fails on arrays, so it holds their positions.
        positions = [(text, position) for position, (text, _) in enumerate(given)]
        return widgets.Dropdown(options=positions, description=label)
    look = {"min": given.low, "max": given.high, "value": given.first}
    if given.is_whole:
        return widgets.IntSlider(step=given.step or 1, description=label, **look)
    step = given.step or (given.high - given.low) / 100
    decimals = max(0, -int(Decimal(f"{step:.4g}").as_tuple().exponent))
    return widgets.FloatSlider(step=step, readout_format=f".{decimals}f", description=label, **look)
