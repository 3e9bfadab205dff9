"""Numbers as people type them: 1,200, 1.200,5, ６０, 1 200, −3, 61 (57%)."""

import re
from collections.abc import Iterable
from math import inf

from checker.i18n import tr

_PLAIN = str.maketrans("０１２３４５６７８９．，＋－−–’\xa0\u202f\u2009", "0123456789.,+---'   ")
_WRITTEN = {
    decimal: re.compile(
        rf"[+-]?(?=\{decimal}?\d)(\d*|[1-9]\d{{0,2}}([{group} ']\d{{3}})+)"
        rf"(\{decimal}\d*)?([eE][+-]?\d+)?",
        re.ASCII,
    )
    for decimal, group in (".,", ",.")
}


class StoredNumber(str):
    """The text of a cell that xlsx stores as a number, so its "." is surely a decimal point."""


def _plain(cell: str) -> str:
    # A leading apostrophe is how a spreadsheet is told to keep a number as typed.
    text = (cell if cell.isascii() else cell.translate(_PLAIN)).removeprefix("'")
    return re.sub(r" ?[(（][\d.,]+ ?[%％]?[)）]$", "", text) if text.endswith((")", "）")) else text


def unit_of(cell: str) -> str:
    """What stands beside a number, as in 7.4 cm, 27人 or ¥1,828."""
    found = re.fullmatch(r"([$£€¥￥]?)-?\d[\d.,]*\s*([^\d.,\s]*)", cell)
    return found[1] or found[2] if found else ""


def _marks(cell: str) -> list[str]:
    text = _plain(cell)
    return [mark for mark, pattern in _WRITTEN.items() if pattern.fullmatch(text)]


def is_number(cell: str) -> bool:
    return bool(_marks(cell))


def to_number(cell: str, decimal: str | None) -> float:
    """The cell's value, or infinity if it is not a number with this decimal mark."""
    if isinstance(cell, StoredNumber):
        return float(cell)
    if decimal not in _marks(cell):
        return inf
    return float(re.sub(rf"[^\deE+\-{decimal}]", "", _plain(cell)).replace(",", "."))


def decimal_mark(columns: Iterable[Iterable[str]], delimiter: str | None, *, counts: bool) -> str:
    """The decimal mark of these columns. Asks, by an error, when "1,234" could go either way."""
    typed = [[_plain(x) for x in cells if type(x) is str and is_number(x)] for cells in columns]
    texts = [text for each in typed if re.search("[.,]", "".join(each)) for text in each]
    if not texts:
        return "."
    if sure := next((each for each in map(_marks, texts) if len(each) == 1), None):
        return sure[0]
    unclear = [text for text in texts if re.search("[.,]", text)]
    mark, other = ".," if "." in unclear[0] else ",."
    # A count has no fraction, unless all were given three decimals. Beside 987, 1,234 is larger.
    padded = mark != delimiter and all(text.endswith(f"{mark}000") for text in texts)
    hundreds = any(re.fullmatch(r"[+-]?\d{3}", text) for text in texts)
    if (counts and not padded) or (not counts and hundreds and mark == ","):
        return other
    if mark == "." and not (counts or hundreds or delimiter == ";"):
        return "."
    message = tr(
        "{cell!r} could have a decimal mark or a thousands separator. Give the file's decimal "
        'mark: decimal="." or decimal=",".',
        cell=unclear[0],
    )
    raise ValueError(message)
