"""A class list as a table of text, and the headings that such lists share."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

# Headings as `squeezed` leaves them, the likeliest first. A bare "ID" may be an LMS's own number.
NUMBER_HEADINGS = (
    *("studentid", "studentnumber", "studentno", "学籍番号", "学生番号", "学生証番号", "学生id"),
    *("学籍no", "学生no", "学籍コード", "学生コード", "sid"),
    *("idnumber", "idナンバー", "sisuserid", "matriculationnumber", "matrikelnummer"),
    *("idnummer", "númerodeid", "numérodidentification", "númerodeidentificação", "学号", "學號"),
)
LOGIN_HEADINGS = (
    *("sisloginid", "username", "userid", "loginid", "login", "ユーザid", "ユーザーid"),
    *("ユーザ名", "ユーザー名", "email", "emailaddress", "メールアドレス", "メール"),
)
NAME_HEADINGS = (
    *("name", "fullname", "studentname", "student"),
    *("氏名", "学生氏名", "名前", "フルネーム"),
)
NAME_PARTS = ("firstname", "givenname", "lastname", "surname", "familyname", "姓", "名")
ROLE_HEADINGS = ("role", "roles", "ロール")
STAFF = re.compile(r"(?i)教員|教師|補助|管理|teach|instructor|assistant|admin|manager|\bTA\b")


@dataclass(frozen=True)
class Member:
    id: str  # the student number; an LMS's own list may lack it
    name: str = ""
    logins: tuple[str, ...] = ()
    user: str = ""  # what the LMS calls them in its downloads
    row: int = 0  # counted from 0
    group: str = ""  # where the assignment is handed in by groups
    alias: str = ""  # what stands for the name in blind marking


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def squeezed(text: str) -> str:
    return "".join(words(text))


def plain(cell: str) -> str:
    """Without the marks that keep a leading zero (="007", '007), or the end of 12.0."""
    text = unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip()
    return re.sub(r"""^="(.*)"$|^'(\d.*)|^(\d+)\.0$""", r"\1\2\3", text)


@dataclass(frozen=True)
class Table:
    file: str
    content: bytes
    rows: list[list[str]]  # as they were written, all of one width
    delimiter: str | None  # None for xlsx
    header: int = 0
    page: str | None = None  # its sheet in an xlsx file

    @cached_property
    def headings(self) -> list[str]:
        return list(map(squeezed, self.rows[self.header]))

    @property
    def first(self) -> int:
        """The first column that has a heading."""
        return next(column for column, cell in enumerate(self.rows[self.header]) if cell.strip())

    def columns(self, wanted: Sequence[str]) -> list[int]:
        return [self.headings.index(each) for each in wanted if each in self.headings]

    def name_columns(self) -> list[int]:
        return self.columns(NAME_HEADINGS)[:1] or sorted(self.columns(NAME_PARTS))

    def body(self) -> Iterator[int]:
        """The rows below the headings that hold anything."""
        below = range(self.header + 1, len(self.rows))
        return (row for row in below if "".join(self.rows[row]).strip())

    def text(self, row: int, columns: Sequence[int]) -> str:
        return " ".join(plain(self.rows[row][column]) for column in columns).strip()

    def logins(self, row: int) -> tuple[str, ...]:
        cells = (plain(self.rows[row][column]) for column in self.columns(LOGIN_HEADINGS))
        return tuple(filter(None, cells))

    def is_staff(self, row: int) -> bool:
        return bool(STAFF.search(self.text(row, self.columns(ROLE_HEADINGS))))
