"""Rows of nbgrader's tables, read and written many at a time.

nbgrader's own objects add up scores whenever they are loaded, which takes longer than the marking.
"""

from collections import defaultdict
from collections.abc import Collection
from itertools import product
from types import SimpleNamespace
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, Table, bindparam


class Rows:
    """One row for each combination of the values of `keys`, made if need be.

    Set their attributes, and `save` writes the columns that have changed.
    """

    def __init__(self, db: Connection, table: Table, **keys: Collection[str]) -> None:
        self._db, self._table = db, table
        # Naming every key lets the database use its index; without, a class takes quadratic time.
        query = table.select().where(*(table.c[name].in_(each) for name, each in keys.items()))
        self._stored = self._read(query, keys)
        new = [key for key in product(*keys.values()) if key not in self._stored]
        if new:
            rows = [{"id": uuid4().hex, **dict(zip(keys, key, strict=True))} for key in new]
            db.execute(table.insert(), rows)
            self._stored = self._read(query, keys)
        self._rows = {key: SimpleNamespace(**row) for key, row in self._stored.items()}

    def _read(self, query: Any, keys: Collection[str]) -> dict[tuple[str, ...], dict[str, Any]]:
        found = self._db.execute(query)
        columns = list(found.keys())
        rows = (dict(zip(columns, row, strict=True)) for row in found.all())
        return {tuple(row[name] for name in keys): row for row in rows}

    def __call__(self, *key: str) -> SimpleNamespace:
        return self._rows[key]

    def save(self) -> None:
        by_columns = defaultdict(list)
        for key, row in self._rows.items():
            stored = self._stored[key]
            if changed := {name: to for name, to in vars(row).items() if to != stored[name]}:
                by_columns[tuple(changed)].append({"row_id": row.id, **changed})
        update = self._table.update().where(self._table.c.id == bindparam("row_id"))
        for rows in by_columns.values():
            self._db.execute(update, rows)
