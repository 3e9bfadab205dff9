import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from checker import models, plots
from checker.i18n import using_language


def test_outside_ipython_it_draws_the_start_and_leaves_other_figures_alone(capsys):
    mine, seen = plt.figure(), []

    def draw(axes, **values):
        seen.append((len(axes), values))
        plt.figure()

    shown = plots.slider(
        draw, panels=2, n=plots.Range(1, 5), x=plots.Range(0, 1, 0.1, 1), kind={"one": 1, "two": 2}
    )
    assert seen == [(2, {"n": 1, "x": 1.0, "kind": 1})]
    assert shown.still.startswith(b"\x89PNG")
    assert plt.get_fignums() == [mine.number]
    assert not capsys.readouterr().out


def test_moving_redraws_and_an_error_shows_until_it_is_past():
    def draw(ax, n):
        if n == 3:
            raise ValueError("<b>three</b>")
        ax.set_title(n)

    shown = plots.slider(draw, n=plots.Range(1, 5))
    control, problem, picture = shown.widget().children
    control.value = 3
    assert "&lt;b&gt;three" in problem.value and problem.layout.display is None
    control.value = 2
    assert picture.value == shown.render(n=2) != shown.still
    assert problem.layout.display == "none"
    assert not plt.get_fignums()


@pytest.mark.parametrize("container", [np.array, models.Table])
def test_a_menu_hands_over_arrays_and_tables(container):
    tables, seen = {"flat": container([[1, 1], [1, 1]]), "steep": container([[1, 2], [3, 9]])}, []
    menu = plots.slider(lambda ax, table: seen.append(table), table=tables).widget().children[0]
    menu.label = "steep"
    menu.label = "flat"
    assert list(map(id, seen)) == [id(tables[name]) for name in ("flat", "steep", "flat")]


def test_a_control_bears_its_label_or_its_name_as_typed():
    with using_language("ja"):
        shown = plots.slider(lambda ax, **_: None, grade=[1, 2], fold=plots.Menu([3], "kind"))
        assert [each.description for each in shown.widget().children[:2]] == ["grade", "kind"]


def test_an_error_at_the_start_is_raised():
    with pytest.raises(ZeroDivisionError):
        plots.slider(lambda ax, n: 1 / n, n=plots.Range(0, 5))
    assert not plt.get_fignums()


def test_a_fine_step_shows_its_digits():
    shown = plots.slider(lambda ax, x: None, x=plots.Range(0, 1, 0.005))
    assert shown.widget().children[0].readout_format == ".3f"


@pytest.mark.parametrize("numbers", [(1, 1), (0, 1, 0), (0, 1, 0.1, 2), (0, "1"), (None, 1)])
def test_a_bad_range_is_refused(numbers):
    with pytest.raises(ValueError, match="Range"):
        plots.Range(*numbers)


@pytest.mark.parametrize("given", [3, "abc", [], (0, 1, 0.1)])
def test_a_value_that_is_no_range_or_list_is_refused(given):
    with pytest.raises(ValueError, match="x must be"):
        plots.slider(lambda ax, x: None, x=given)


def test_a_cell_has_the_widget_a_still_and_a_hint(monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    call = "plots.slider(lambda ax, x: ax.plot([0, x]), x=plots.Range(0, 3))"
    sources = ["from checker import plots", call, f"{call};", "plots.heatmap([1, 2]);"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook).execute()
    still = {"image/png", "text/plain"}
    both = still | {"application/vnd.jupyter.widget-view+json"}
    outputs = [[set(output.data) for output in cell.outputs] for cell in notebook.cells]
    assert outputs == [[], *[[both, {"text/html"}]] * 2, [still]]
    assert "run this cell again" in notebook.cells[1].outputs[1].data["text/html"]
