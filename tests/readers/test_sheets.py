import csv
import datetime
import zipfile

import pytest

from checker.readers import read_rows, sheets

ROSTER = [["学籍番号", "氏名", "メモ"], ["007", " 髙橋, 花 ", '=1+"2";\n①'], [], ["NA", "", "1,0"]]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
def test_cells_come_back_unaltered(tmp_path, encoding, delimiter):
    with (tmp_path / "a.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(ROSTER)
    assert read_rows(tmp_path / "a.csv") == ROSTER


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Zoë Füvé-Fiçförü", "utf-8"),
        ("佐藤", "cp932"),
        ("山田 太郎（ﾔﾏﾀﾞ ﾀﾛｳ）", "cp932"),
        ("José Núñez", "cp1252"),
        ("王伟", "gbk"),
        ("Müller", "cp1252"),
        ("café", "cp1252"),
        ("Wörter", "cp1252"),
    ],
)
def test_short_files_are_decoded(saved, name, encoding):
    assert read_rows(saved(f"id,name / 1,{name}", encoding)) == [["id", "name"], ["1", name]]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("森", "cp932"), ("ﾔﾏﾀﾞ ﾀﾛｳ", "cp932"), ("佐藤", "euc-jp")],
)
def test_too_little_text_to_tell_asks_for_the_encoding(saved, name, encoding):
    path = saved(f"id,name / 1,{name}", encoding)
    for wrong in None, "ascii", "no such encoding":
        with pytest.raises(ValueError, match=f'encoding="{encoding}"'):
            read_rows(path, encoding=wrong)
    assert read_rows(path, encoding=encoding)[1] == ["1", name]


def test_japanese_that_colabs_chardet_calls_western_is_asked_about(saved, monkeypatch):
    guesses = [{"encoding": "Windows-1252", "confidence": 0.73}]
    monkeypatch.setattr("chardet.detect_all", lambda *_, **__: guesses)
    assert read_rows(saved("Größe", "cp1252")) == [["Größe"]]
    with pytest.raises(ValueError, match='encoding="cp932"'):
        read_rows(saved("あり,なし", "cp932"))


def test_xlsx_cells_are_read_as_shown(saved_xlsx):
    def pad(book):
        book.active["A1"].number_format = "00000"

    row = [7, "007", 20270001, 0.1 + 0.2, None, True, datetime.datetime(2027, 1, 2)]
    expected = ["00007", "007", "20270001", "0.3", "", "TRUE", "2027-01-02"]
    assert read_rows(saved_xlsx([row], edit=pad)) == [expected]


def test_a_merged_cell_is_repeated_as_far_as_the_data_goes(saved_xlsx):
    path = saved_xlsx([["a", 1], [None, 2]], ["A1:A1048576"])
    assert read_rows(path) == [["a", "1"], ["a", "2"]]


def test_the_sheet_is_named_only_when_several_have_content(saved_xlsx):
    assert read_rows(saved_xlsx([], edit=lambda b: b.create_sheet("B").append([2]))) == [["2"]]
    path = saved_xlsx([[1]], edit=lambda book: book.create_sheet("B").append([2]))
    assert read_rows(path, "B") == read_rows(path, 1) == [["2"]]
    for sheet in None, "C":
        with pytest.raises(ValueError, match=r"sheet=.*'B'"):
            read_rows(path, sheet)


@pytest.mark.parametrize(
    "content", [b"PK\x03\x04cut short", b"\xd0\xcf\x11\xe0xls", b"%PDF-1.7", bytes(range(256))]
)
def test_other_formats_are_refused(tmp_path, content):
    (tmp_path / "a.xlsx").write_bytes(content)
    with pytest.raises(ValueError, match="cannot be read"):
        read_rows(tmp_path / "a.xlsx")


def test_an_open_quotation_mark_does_not_swallow_rows(saved):
    with pytest.raises(ValueError, match="quotation"):
        read_rows(saved('a,b / 1,"x / 2,y'))


def test_the_line_that_names_the_delimiter_is_hidden_as_in_excel(saved):
    assert read_rows(saved("sep=; / a;b / 1,5;2")) == [["a", "b"], ["1,5", "2"]]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"nothing\.csv"):
        read_rows(tmp_path / "nothing.csv")


def test_limits(tmp_path, saved, saved_xlsx, monkeypatch):
    far = saved_xlsx([[1]], edit=lambda book: book.active.cell(5000, 5000, 1))
    with pytest.raises(ValueError, match="cells"):
        read_rows(far)
    monkeypatch.setattr(sheets, "MAX_FILE_BYTES", 10**6)
    monkeypatch.setattr(sheets, "MAX_UNPACKED_BYTES", 2 * 10**6)
    with pytest.raises(ValueError, match="1 MB"):
        read_rows(saved("a" * (10**6 + 1)))
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 3 * 10**6)
    with pytest.raises(ValueError, match="2 MB"):
        read_rows(tmp_path / "a.xlsx")
