"""Numbers as people type them: 1,200, 1.200,5, ６０, 1 200, −3."""

import re
from collections.abc import Iterable
from math import isfinite

from checker.i18n import tr
from checker.readers.sheets import StoredNumber

_PLAIN = str.maketrans("０１２３４５６７８９．，＋－−–’\xa0\u202f\u2009", "0123456789.,+---'   ")
_WRITTEN = {
    decimal: re.compile(
        rf"[+-]?(?=\{decimal}?\d)(\d*|[1-9]\d{{0,2}}([{group} ']\d{{3}})+)"
        rf"(\{decimal}\d*)?([eE][+-]?\d+)?",
        re.ASCII,
    )
    for decimal, group in (".,", ",.")
}
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")


def _plain(cell: str) -> str:
    # A leading apostrophe is how a spreadsheet is told to keep a number as typed.
    return (cell if cell.isascii() else cell.translate(_PLAIN)).removeprefix("'")


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark."""
    text = _plain(cell)
    return bool(_WRITTEN["."].fullmatch(text) or _WRITTEN[","].fullmatch(text))


def to_number(cell: str, decimal: str) -> float | None:
    """The cell's value, or None if it is not a finite number with this decimal mark."""
    if isinstance(cell, StoredNumber):
        return float(cell)
    text = _plain(cell)
    if not _WRITTEN[decimal].fullmatch(text):
        return None
    value = float(re.sub(rf"[^\deE+\-{decimal}]", "", text).replace(",", "."))
    return value if isfinite(value) else None


def decimal_mark(cells: Iterable[str], delimiter: str | None, *, counts: bool) -> str:
    """The decimal mark of these cells. Asks, by an error, when "1,234" could go either way."""
    texts, unclear = [], []
    for text in (_plain(cell) for cell in cells if not isinstance(cell, StoredNumber)):
        texts.append(text)
        if _EITHER_WAY.fullmatch(text):
            unclear.append(text)
            continue
        fitting = [mark for mark, pattern in _WRITTEN.items() if pattern.fullmatch(text)]
        if len(fitting) == 1:
            return fitting[0]
    if not unclear:
        return "."
    mark = unclear[0][-4]
    if counts:
        # A count has no fraction, unless the cells were all given three decimals: 60.000.
        padded = all(text.endswith("000") for text in unclear) and len(unclear) == len(texts)
        grouped = not padded or mark == delimiter
    else:
        # Beside 987, 1,234 is a thousand and more.
        grouped = any(re.fullmatch(r"[+-]?\d{3}", text) for text in texts)
        if mark == "." and not grouped and delimiter != ";":
            return "."
        grouped = grouped and mark == ","
    if grouped:
        return "." if mark == "," else ","
    raise ValueError(
        tr(
            "{cell!r} could have a decimal mark or a thousands separator. Give the file's decimal "
            'mark: decimal="." or decimal=",".',
            cell=unclear[0],
        )
    )
