"""Totals, means and percentages among the data: left out if that is sure, or else asked about."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.readers.columns import Columns, listed
from checker.readers.grid import MAX_FOOT, Grid
from checker.readers.labels import fold

MAX_COMPARED_LEVELS = 50
_SUM = re.compile(r"(((grand|row|column|sub).?)?(totals?|sum)|[行列]?[合総小集]? ?計)( ?\(.*)?:?")
TOTAL = re.compile(rf"{_SUM.pattern}|all|overall|σ|全体|総数")
SUBTOTAL = re.compile(r"(.+?) ?((sub)?total|[集合小]?計)")
_MEAN = r"((.+ )?mean|average|avg|median|.*平均値?|中央値|標準偏差)( ?\(.*)?:?"
_SUMMARY = re.compile(rf"{TOTAL.pattern}|{_MEAN}")
_CHANGE = re.compile(rf"{_SUMMARY.pattern}|(diff(erence)?|change|gain|sd)\b.*|.*(差|変化量)")
# These are levels too (SD rats, N for nitrogen), so they count only under a plainer summary.
_SPREAD = re.compile(r"s\.?d\.?|se|sem|std|stdev|var(iance)?|min|max|n|count|分散|最[大小]値?")
_SHARE = re.compile(r"\(?(row |col |column )?%\)?|percent(age)?|pct|(割合|比率|構成比)( ?\(%\))?")
_SIGNED = re.compile(r"\(?[\d.,]+ ?%\)?")
# "% late" and "遅刻率" may be shares. "10%" and "over 50%" are levels.
_MAYBE_SHARE = re.compile(r"\D*(%|percent|割合).*|.*率( ?\(.*)?|prop(ortion)?|mean|平均値?")


def _confirm(totals: bool | None, what: str) -> None:
    if not totals:
        message = tr(
            "The numbers of {what} look like totals, means or percentages of the others. Pass "
            "totals=True to leave them out, or totals=False if they are data.",
            what=what,
        )
        raise ValueError(message)


def drop_shares(grid: Grid) -> None:
    """Leave out percentages beside or under counts: those labelled so, or all with a % sign."""
    free = [each for each in grid.columns if not each.is_identifier and each.sample]
    numeric = [each for each in free if each.is_numeric and not _SHARE.fullmatch(fold(each.name))]
    if numeric and grid.options.totals is not False:
        signed = [c for c in free[1:] if not c.repeats and (c.says(_SIGNED) | c.blank).all()]
        grid.drop_columns(signed + [c for c in free[1:] if _SHARE.fullmatch(fold(c.name))])
        labelled = np.any([column.says(_SHARE) for column in grid.columns], axis=0)
        grid.drop(labelled | numeric[-1].says(_SIGNED))


def real_lines(layers: np.ndarray, counts: np.ndarray, totals: bool | None) -> np.ndarray:
    """Which rows of `counts` are not derived from others. `layers` has a row for each variable."""
    if totals is False or not counts.size:
        return np.ones(len(counts), bool)
    stems = [_stems(layer) for layer in layers]
    is_total = np.any([pd.Index(x).isin(s) for x, s in zip(layers, stems, strict=True)], axis=0)
    real, counts = ~is_total, np.where(np.isinf(counts), np.nan, counts)

    def wrong_totals() -> Iterator[tuple[np.integer, np.ndarray]]:
        for line in np.flatnonzero(is_total):
            over = [stem.get(x, x) for x, stem in zip(layers[:, line], stems, strict=True)]
            same = [layer == x for layer, x in zip(layers, over, strict=True) if x] or [real]
            # A grand total under an inner label has had the outer label carried down to it.
            sums = [counts[np.all([real, *same[i:]], axis=0)].sum(0) for i in range(len(same) + 1)]
            if all((abs(each - counts[line]) > 0).any() for each in sums):
                yield line, sums[0]

    for i, layer in enumerate(layers):
        # Levels that add up to their total are real, whatever they look like.
        if not stems[i] or any(wrong_totals()):
            for level in _derived_levels(layers[:, real], counts[real], i):
                _confirm(totals, repr(level))
                real &= layer != level
    for line, sums in [] if totals else wrong_totals():
        message = tr(
            "The total {labels!r} does not add up: its cells give {sums}. Correct the file, or "
            "pass totals=True to ignore totals, or totals=False if this is a real level.",
            labels=" / ".join(filter(None, layers[:, line])),
            sums=", ".join(f"{each:.12g}" for each in sums[:10]),
        )
        raise ValueError(message)
    return real


def _stems(layer: np.ndarray) -> dict[str, str]:
    """Each total's label, with the level that it sums: "lower" for "lower Total", else ""."""
    levels = {fold(label): label for label in pd.unique(layer)}
    stems = {label: SUBTOTAL.fullmatch(word) for word, label in levels.items()}
    subtotals = {label: levels[m[1]] for label, m in stems.items() if m and m[1] in levels}
    return subtotals | {label: "" for label in pd.unique(layer) if TOTAL.fullmatch(fold(label))}


def _derived_levels(layers: np.ndarray, counts: np.ndarray, variable: int) -> list[str]:
    """The levels that are named as shares, the last that is a sum, and shares of the rest."""
    level, names = pd.factorize(layers[variable])
    found = [i for i, name in enumerate(names) if _MAYBE_SHARE.fullmatch(fold(name))]
    found = found if len(found) < len(names) else []
    if 1 < len(names) <= MAX_COMPARED_LEVELS:
        place = pd.Series(level).groupby([*np.delete(layers, variable, 0), level * 0]).ngroup()
        grid = np.zeros((len(names), place.max() + 1, counts.shape[1]))
        np.add.at(grid, (level, place), np.nan_to_num(counts))
        rows = {i: row.ravel() for i, row in enumerate(grid) if i not in found and row.any()}
        for i in reversed(rows):
            parts = [rows[j] for j in rows if j < i] or [rows[j] for j in rows if j > i]
            if len(parts) > 1 and np.array_equal(sum(parts), rows[i]):
                found, rows = [*found, i], {j: rows[j] for j in rows if j != i}
                break
        found += [i for i in rows if _is_share(rows[i], [rows[j] for j in rows if j != i])]
    is_last = len(counts) > 2 and counts[-1].any() and level[-1] not in level[:-1]
    if is_last and (counts[-1] == counts[:-1].sum(axis=0)).all():
        found.append(level[-1])
    return [names[i] for i in found]


def _is_share(own: np.ndarray, others: list[np.ndarray]) -> bool:
    """Whether it is one level's share of the levels together, or of that level's own total."""
    rest = np.reshape(others, (-1, len(own)))
    axes = (0, 1) if len(own) > 2 else (0,)
    parts = np.vstack([rest / rest.sum(axis=axis, keepdims=True).clip(1) for axis in axes])
    close = ((abs(100 * parts - own) <= 0.5) | (abs(parts - own) <= 0.005)).all(axis=1)
    return bool(np.ptp(own) and close.any() and (rest != own).any(axis=1).all())


def drop_summary_rows(grid: Grid, *, people: bool) -> None:
    """Among people or measurements, only labelled rows at the foot are surely summaries."""
    if grid.options.totals is False:
        return
    # A short block beyond an empty column holds workings, such as each group's mean.
    gaps = [b.position for a, b in pairwise(grid.columns) if b.position > a.position + 1]
    aside = [each for each in grid.columns if gaps and each.position >= gaps[-1]]
    if any(each.is_numeric for each in aside) and all(each.blank.mean() > 0.6 for each in aside):
        _confirm(grid.options.totals, str(listed(aside)))
        grid.drop_columns(aside)
    columns = [column for column in grid.columns if not column.holds_remarks] or grid.columns
    # "Average" and "all" are answers too.
    said = [each.says(_SUM if people and not each.is_identifier else _SUMMARY) for each in columns]
    under = np.logical_or.accumulate(named := np.any(said, axis=0))
    named |= under & np.any([column.says(_SPREAD) for column in columns], axis=0)
    doubtful = named | _sums_or_means(columns)
    for column in columns:
        # Among IDs that end in a digit, a word is no ID.
        is_id = column.is_identifier or not (column.is_numeric or column.repeats)
        if is_id and (words := column.says(re.compile(".+"))).mean() < 0.3:
            doubtful |= words & (column.blank.mean() < 0.5)
    below = under & ~np.logical_or.accumulate(named[::-1])[::-1]
    odd = doubtful[-MAX_FOOT:] | _strangers(columns, below if below.sum() < 5 else named, people)
    doubtful[-MAX_FOOT:] |= np.logical_and.accumulate(odd[::-1])[::-1]
    # A word that comes twice may be a level.
    twice = any(len(set(c.codes[rows])) < rows.sum() for c, rows in zip(columns, said, strict=True))
    if twice or (doubtful != under).any() or (named != under).any():
        rows = ", ".join(map(str, grid.lines[doubtful][:10]))
        _confirm(grid.options.totals, tr("row {rows}", rows=rows))
    grid.drop(doubtful)


def _strangers(columns: Columns, below_mean: np.ndarray, people: bool) -> np.ndarray:
    """Of the last rows, those with no ID, or with no level that another row has."""
    foot = slice(-MAX_FOOT, None)
    no_id = [each.unmerged.blank[foot] for each in columns if each.is_identifier]
    factors = [each.unmerged for each in columns if not each.is_numeric]
    sizes = [np.bincount(each.codes)[each.codes[foot]] * ~each.blank[foot] for each in factors]
    most = np.max([columns[0].lines[foot] * 0, *sizes], axis=0)
    telling = most.max() > 2 and sum(each.repeats for each in factors) >= (2 if people else 1)
    return np.any([(most == 1) & (below_mean[foot] | telling), *no_id], axis=0)


def _sums_or_means(columns: Columns) -> np.ndarray:
    """The rows from one near the foot that is the sum or the mean of every column of numbers."""
    size = len(columns[0])
    numeric = [each for each in columns if each.is_numeric and not each.is_identifier]
    labels = [each for each in columns if each not in numeric]
    for row in range(max(3, size - 4), size) if numeric else []:
        if not any(not each.blank[row] and each.codes[row] in each.codes[:row] for each in labels):
            above = np.ma.masked_invalid([each.numbers[:row] for each in numeric]).T
            last = np.array([each.numbers[row] for each in numeric])
            gap = np.minimum(abs(above.mean(axis=0) - last), abs(above.sum(axis=0) - last))
            # A value met before, as a whole mean may be, is a measurement like the others.
            is_new = not (above == last).any(axis=0).all()
            if (gap < 0.03 * above.std(axis=0)).filled(False).all() and is_new:
                return np.arange(size) >= row
    return np.zeros(size, bool)


def drop_derived_columns(grid: Grid, conditions: Columns) -> Columns:
    """The conditions without their means, sums and differences: sure if name and numbers agree."""
    real = [each for each in conditions if not _CHANGE.fullmatch(fold(each.name))][:2]
    for column in [each for each in conditions if each not in real]:
        rows = np.array([each.numbers[:50] for each in (*real[-20:], column)])
        *known, own = rows[:, np.isfinite(rows).all(axis=0)]
        derived = [a - b for a in known for b in known if a is not b]
        for summary in np.mean, np.sum, np.min, np.max:
            derived += [summary(known[i:], axis=0) for i in range(len(known) - 1)]
        follows = len(own) > 2 and any(abs(each - own).max() < 0.1 * own.std() for each in derived)
        named = bool(_CHANGE.fullmatch(fold(column.name))) and (follows or column in conditions[2:])
        if grid.options.totals is False or not (named or follows):
            real.append(column)
        elif named != follows:
            _confirm(grid.options.totals, repr(column.name))
    grid.drop_columns([column for column in conditions if column not in real])
    return [column for column in conditions if column in real] or conditions
