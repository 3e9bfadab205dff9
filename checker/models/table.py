"""An array whose axes are named variables with named levels."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike

from checker.i18n import spellings, title, tr


def find_axis(variables: Sequence[str], key: str | int) -> int:
    """The axis that `key` names: a variable's name, its letter (A, B, ...) or its position."""
    if isinstance(key, int | np.integer) and 0 <= key < len(variables):
        return int(key)
    if key in variables:
        return variables.index(str(key))
    folded = _fold(key)
    for names in (variables, ascii_uppercase[: len(variables)]):
        found = [i for i, name in enumerate(names) if folded in _folded_spellings(name)]
        if len(found) == 1:
            return found[0]
    known = ", ".join(
        name if name == letter else f"{letter} ({title(name)})"
        for letter, name in zip(ascii_uppercase, variables, strict=False)
    )
    raise ValueError(
        tr("There is no variable {key!r}. The variables are {known}.", key=key, known=known)
    )


def find_level(variable: str, levels: Sequence[Any], key: object) -> int:
    """The position of the level called `key`, in either language."""
    if key in levels:
        return levels.index(key)
    for position, level in enumerate(levels):
        if spellings(key) & spellings(level):
            return position
    raise ValueError(
        tr(
            "{variable} has no level {key!r}. Its levels are {known}.",
            variable=title(variable),
            key=key,
            known=", ".join(map(str, levels)),
        )
    )


def as_name(label: object) -> str:
    """As `str`, but a bundled name stays one that `title` translates."""
    return label if isinstance(label, str) else str(label)


def _fold(name: object) -> str:
    return unicodedata.normalize("NFKC", str(name)).strip().casefold()


@lru_cache(maxsize=1024)
def _folded_spellings(name: str) -> frozenset[str]:
    return frozenset(map(_fold, spellings(name)))


class Table(NDArrayOperatorsMixin):
    """A labelled N-way table. It indexes and computes like a NumPy array.

    Cell-by-cell arithmetic keeps the labels; indexing and `sum` give plain NumPy results.
    `estimated` marks a model's fitted counts and what is computed from them.
    """

    estimated = False

    def __init__(
        self,
        values: ArrayLike,
        variables: Sequence[str] | None = None,
        levels: Sequence[Sequence[Any]] | None = None,
    ) -> None:
        self.values = np.asarray(values)
        shape = self.values.shape
        self.variables = tuple(ascii_uppercase[: len(shape)] if variables is None else variables)
        numbered = [range(1, size + 1) for size in shape]
        self.levels = tuple(tuple(each) for each in (numbered if levels is None else levels))
        if tuple(map(len, self.levels)) != shape or len(set(self.variables)) != len(shape):
            raise ValueError(
                tr(
                    "A table of shape {shape} needs a different name for each axis and a label "
                    "for each level.",
                    shape=shape,
                )
            )

    @classmethod
    def of(cls, data: Any) -> "Table":
        """`data` as a table: a Table, an array, nested lists, a Series or a cross-tabulation."""
        if isinstance(data, Table):
            return data
        if isinstance(data, pd.Series):
            return cls._from_pandas(data.to_numpy(), [data.index])
        if isinstance(data, pd.DataFrame):
            return cls._from_pandas(data.to_numpy(), [data.index, data.columns])
        return cls(data)

    @classmethod
    def _from_pandas(cls, values: np.ndarray, indexes: list[pd.Index]) -> "Table":
        names: list[str] = []
        levels, codes = [], []
        for side, index in enumerate(indexes):
            if not index.is_unique:
                twice = index[index.duplicated()][0]
                raise ValueError(tr("The label {label!r} appears twice.", label=twice))
            for depth, name in enumerate(index.names):
                column = index.get_level_values(depth)
                keep_order = isinstance(column, pd.CategoricalIndex)
                code, labels = column.factorize(sort=keep_order, use_na_sentinel=False)
                names.append(ascii_uppercase[len(names)] if name is None else as_name(name))
                levels.append(labels.tolist())
                codes.append(np.expand_dims(code, 1 - side) if values.ndim == 2 else code)
        shape = tuple(map(len, levels))
        if np.prod(shape, dtype=float) != values.size:
            raise ValueError(
                tr(
                    "The table needs a value for every combination of its levels (0 if it has no "
                    "cases) and no totals. In pandas.crosstab, use dropna=False and margins=False."
                )
            )
        cells = np.empty(shape, dtype=values.dtype)
        cells[tuple(codes)] = values
        return cls(cells, names, levels)

    def axis(self, variable: str | int) -> int:
        return find_axis(self.variables, variable)

    def like(self, values: ArrayLike, axes: Sequence[int] | None = None) -> "Table":
        """Other values under this table's labels, or under those of some of its axes."""
        kept = range(self.values.ndim) if axes is None else axes
        return Table(values, [self.variables[i] for i in kept], [self.levels[i] for i in kept])

    def _derived(self, values: ArrayLike, axes: Sequence[int] | None = None) -> "Table":
        table = self.like(values, axes)
        table.estimated = self.estimated
        return table

    def margin(self, *variables: str | int) -> "Table":
        """The table of these variables, in this order, summed over all the others."""
        axes = [self.axis(variable) for variable in variables]
        return self._derived(np.einsum(self.values, range(self.values.ndim), axes).copy(), axes)

    def given(self, **chosen: object) -> "Table":
        """The slice at one level of some variables: `table.given(grade="upper")`."""
        index: list[Any] = [slice(None)] * self.values.ndim
        for variable, level in chosen.items():
            axis = self.axis(variable)
            index[axis] = find_level(self.variables[axis], self.levels[axis], level)
        kept = [axis for axis, item in enumerate(index) if isinstance(item, slice)]
        return self._derived(self.values[tuple(index)], kept)

    def round(self, decimals: int = 0, out: None = None) -> "Table":
        return self._derived(self.values.round(decimals))

    @property
    def T(self) -> "Table":
        return self._derived(self.values.T, range(self.values.ndim)[::-1])

    def to_series(self) -> pd.Series:
        """One row a cell."""
        index = pd.MultiIndex.from_product(self.levels, names=self.variables)
        return pd.Series(
            self.values.ravel(), index if index.nlevels > 1 else index.get_level_values(0)
        )

    def to_frame(self) -> pd.DataFrame:
        """A cross-tabulation: A down, B across, and one block for each level of the rest."""
        if self.values.ndim < 2:
            return self.to_series().to_frame("")
        down = [*range(2, self.values.ndim), 0]
        rows = self.margin(*down).to_series().index
        columns = pd.Index(self.levels[1], name=self.variables[1])
        cells = self.values.transpose(*down, 1).reshape(len(rows), -1)
        return pd.DataFrame(cells, rows, columns)

    def _shown(self) -> pd.DataFrame:
        return Table(self.values, self._titles(), self.levels).to_frame()

    def _titles(self) -> list[str]:
        translated = [title(name) for name in self.variables]
        return translated if len(set(translated)) == len(translated) else list(self.variables)

    def __repr__(self) -> str:
        return repr(self._shown()) if self.values.ndim else repr(self.values.item())

    def _repr_html_(self) -> str | None:
        return self._shown()._repr_html_() if self.values.ndim else None

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        def bare(items: Sequence[Any]) -> tuple[Any, ...]:
            return tuple(item.values if isinstance(item, Table) else item for item in items)

        if "out" in options:
            options["out"] = bare(options["out"])
        result = getattr(ufunc, method)(*bare(inputs), **options)
        cellwise = method == "__call__" and ufunc.signature is None
        same_shape = isinstance(result, np.ndarray) and result.shape == self.values.shape
        return self._derived(result) if cellwise and same_shape else result

    def __getitem__(self, index: Any) -> Any:
        return self.values[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        self.values[index] = value

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.values)

    def __bool__(self) -> bool:
        return bool(self.values)

    def __getattr__(self, name: str) -> Any:
        # shape, sum, ravel and the like come from the array.
        if name.startswith("_") or name == "values":
            raise AttributeError(name)
        return getattr(self.values, name)


class FittedTable(Table):
    """Fitted counts, under the labels of the observed table. `fit` is the fit that made them."""

    estimated = True

    def __init__(self, observed: Table, values: ArrayLike) -> None:
        super().__init__(values, observed.variables, observed.levels)
        self.fit: Any = None
