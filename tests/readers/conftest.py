from pathlib import Path

import pytest
from openpyxl import Workbook


@pytest.fixture
def files():
    return Path(__file__).parent / "files"


@pytest.fixture
def saved(tmp_path):
    """Save text as a file; "/" between spaces ends a line."""

    def save(text, encoding="utf-8"):
        path = tmp_path / "data.csv"
        path.write_bytes(text.replace(" / ", "\r\n").encode(encoding))
        return path

    return save


@pytest.fixture
def saved_xlsx(tmp_path):
    def save(rows, merged=(), edit=None):
        book = Workbook()
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merged_cells.add(cells)
        if edit:
            edit(book)
        book.save(tmp_path / "data.xlsx")
        return tmp_path / "data.xlsx"

    return save
