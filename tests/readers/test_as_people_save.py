"""A file gives the clean file's result, or a message with an argument that then gives it."""

import random
import traceback
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from checker import models
from checker.readers import bulk, read_measurements, read_table
from tests.readers.arguments import offered_by

SLEEP = [[42, 18], [25, 35]]


def outcomes(read, path, depth=2, **given):
    """The result; or, after a message, the results of the arguments that it spells out."""
    try:
        return [read(path, **given)]
    except ValueError as error:
        offered = offered_by(error) if depth else []
    return [
        result
        for name, value in offered
        if name not in given
        for result in outcomes(read, path, depth - 1, **given, **{name: value})
    ]


@pytest.mark.parametrize(
    ("name", "counts", "variables"),
    [
        ("people_with_total_cp932", [[8, 3], [4, 9]], ("運動", "睡眠")),
        ("unit_in_title_cp932", SLEEP, ("A", "B")),
        ("merged_variable_label_cp932", SLEEP, ("運動", "睡眠")),
        ("accents_cp1252", [[12, 3], [5, 9]], ("sexo", "B")),
        ("survey_eucjp", [[12, 50], [30, 28]], ("朝食", "遅刻")),
    ],
)
def test_sample_tables(files, name, counts, variables):
    table = read_table(files / f"{name}.csv")
    assert (table.tolist(), table.variables) == (counts, variables)


def test_accents_survive(files):
    assert read_table(files / "accents_cp1252.csv").levels[1] == ("sim", "não")


@pytest.mark.parametrize("given", [{}, {"count": "Freq"}])
def test_the_row_names_of_r_are_no_variable(files, given):
    table = read_table(files / "rownames_long.csv", **given)
    assert (table.variables, table.shape) == (("Result", "Sex", "Dept"), (2, 2, 3))
    assert table[:, :, 0].tolist() == [[22, 15], [39, 32]]


def test_a_column_of_percentages_is_asked_about(files):
    with pytest.raises(ValueError, match=r"'% on time'.*totals=True"):
        read_table(files / "percent_column.csv")
    assert read_table(files / "percent_column.csv", totals=True).sum() == 150


PEOPLE = [
    f"{a},{b}"
    for (a, b), n in zip(product(["yes", "no"], ["good", "bad"]), np.ravel(SLEEP), strict=True)
    for _ in range(n)
]
WITH_IDS = "id,sport,sleep / " + " / ".join(f"P{i},{row}" for i, row in enumerate(PEOPLE))
CODED = WITH_IDS.replace("yes", "1").replace("no", "0").replace("good", "1").replace("bad", "0")
BODIES = [
    "sport,good,bad / yes,42,18 / no,25,35",
    ",good,bad,Total / yes,42,18,60 / no,25,35,60 / Total,67,53,120",
    ",good,bad,Summe / yes,42,18,60 / no,25,35,60 / Summe,67,53,120",
    ",,sleep,,合計 / ,,good,bad, / sport,yes,42,18,60 / ,no,25,35,60 / 合計,,67,53,120",
    "sport,good,bad,Anteil / yes,42,18,70 / no,25,35,42",
    "sport,good,bad,Anteil / yes,42,18,0.7 / no,25,35,0.42",
    "sport,good,bad,Total,Anteil / yes,42,18,60,70 / no,25,35,60,42",
    "sport,good,bad,Total,安眠率 / yes,42,18,60,70 / no,25,35,60,42 / Total,67,53,120,56",
    "sport,good,bad,sound / yes,42,18,70% / no,25,35,42%",
    "sport,good,good (%),bad,bad (%) / yes,42,70,18,30 / no,25,42,35,58",
    "sport,good,bad / yes,42,18 / no,25,35 / % sport,63,34",
    "sport,good,bad / yes,42,18 / ,70%,30% / no,25,35 / ,42%,58%",
    "sport,good,bad / yes,42,18 / no,25,35 / Anteil,63,34",
    "X,sport,sleep,n / 3,yes,good,42 / 4,yes,bad,18 / 7,no,good,25 / 9,no,bad,35",
    ",sport,sleep,n / 3,yes,good,42 / 4,yes,bad,18 / 7,no,good,25 / 9,no,bad,35",
    "sport,sleep,n,share / yes,good,42,.35 / yes,bad,18,.15 / no,good,25,.21 / no,bad,35,.29",
    "sport,sleep / " + " / ".join(PEOPLE) + " / Total,120",
    WITH_IDS,
    WITH_IDS + " / ,合計,120",
    WITH_IDS + " / ,Anzahl,120",
    WITH_IDS + " /  / ,yes,60 / ,no,60",
    WITH_IDS.replace(" / P60,", " / ,小計,60 / P60,"),
    CODED + " / Total,60,67",
    CODED + " / ,60,67",
]
ABOVE = [
    "",
    "Sleep /  / ",
    "Sleep,,,（単位：人） / ",
    "Sleep,,May 2024 / ",
    "Date:,1 May / By,Ann / ",
]
BELOW = [
    "",
    " / 資料：厚生労働省",
    " / From a class survey.",
    " /  / Source: Lee, Ito, 2020",
    " / N =,120",
]


@pytest.mark.parametrize("body", BODIES, ids=range(len(BODIES)))
def test_a_decorated_table_is_never_misread(saved, body):
    for above, below in [*zip(ABOVE, BELOW, strict=True), (ABOVE[2], ""), ("", BELOW[1])]:
        path = saved(above + body + below)
        found = outcomes(read_table, path)
        assert SLEEP in [table.tolist() for table in found], (above, below)


@pytest.mark.parametrize(
    "note", [*BELOW, " / ※複数回答なし", " / (made up)", " /  / 学内調査より作成"]
)
def test_a_note_straight_under_a_table_needs_no_argument(saved, note):
    assert read_table(saved(BODIES[0] + note)).tolist() == SLEEP


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("dose,5%,10%,20% / a,4,8,9 / b,7,3,5", 36),
        ("dose,no,yes / 5%,4,8 / 10%,7,3", 22),
        ("a,b / x,good / x,average / y,good / y,good / y,average", 5),
        ("a,b / x,none / x,1 / y,2+ / y,none / x,none / y,2+", 6),
        (",no,yes / Source A,4,8 / Source B,7,3", 22),
    ],
)
def test_levels_that_resemble_decorations_are_counted(saved, text, total):
    assert total in [table.sum() for table in outcomes(read_table, saved(text))]


def test_ordinary_levels_need_no_argument(saved):
    assert read_table(saved(",good,average,poor / m,10,25,7 / f,12,20,9")).sum() == 83
    assert read_table(saved("id,a,kids / 1,x,none / 2,y,2 / 3,x,none / 4,y,none")).sum() == 4


def test_a_level_spelt_na(saved):
    path = saved("region,buys / NA,yes / EU,no / NA,no / EU,no")
    with pytest.raises(ValueError, match=r"""A2 holds 'NA'.*missing="keep\""""):
        read_table(path)
    table = read_table(path, missing="keep")
    assert (table.levels[0], table.tolist()) == (("NA", "EU"), [[1, 1], [0, 2]])
    path = saved("region,y / NA,1.5 / EU,2.5 / NA,3.5 / EU,4.25")
    with pytest.warns(UserWarning, match='missing="keep"'):
        read_measurements(path)
    assert read_measurements(path, missing="keep")["region"].tolist() == ["NA", "EU"] * 2
    assert read_measurements(path, missing="drop")["y"].tolist() == [2.5, 4.25]


def test_skip_leaves_out_rows_and_columns(saved):
    path = saved("sport,good,bad,2019 / yes,42,18,7 / pilot,1,1,1 / no,25,35,9 / draft,,,")
    assert read_table(path, skip=[3, 5, "2019"]).tolist() == SLEEP


def test_the_report_lists_everything_that_was_left_out(files, capsys):
    read_table(files / "unit_in_title_cp932.csv", report=True)
    assert capsys.readouterr().out.splitlines() == [
        "Read as a cross-tabulation: a 2 × 2 table, N = 120.",
        "Header: row 2. Data: rows 3–4.",
        "Left out:",
        "  row 1: 運動習慣と睡眠の質 | （単位：人）",
        "  row 5: 合計 | 67 | 53 | 120",
        "  column D: 合計",
    ]
    read_measurements(files / "repeated_wide.csv", report=True)
    assert capsys.readouterr().out.endswith("rows 2–17.\nAll rows were read.\n")


def test_a_wide_file_keeps_its_people(files, tmp_path):
    data = read_measurements(files / "repeated_wide.csv")
    assert (data.attrs["subject"], data["id"].nunique(), len(data)) == ("id", 16, 48)
    pd.read_csv(files / "repeated_wide.csv").rename(columns={"id": "rat"}).to_csv(
        tmp_path / "a.csv", index=False
    )
    assert read_measurements(tmp_path / "a.csv").attrs["subject"] == "rat"
    with pytest.raises(ValueError, match=r"16 people.*subject='id'"):
        models.two_factor(data, "value", "group", "condition")
    rows = pd.read_csv(files / "repeated_wide.csv").drop(columns="id")
    rows.to_csv(tmp_path / "a.csv", index=False)
    for given, name in ({}, "subject"), ({"subject": "who"}, "who"):
        unnamed = read_measurements(tmp_path / "a.csv", **given)
        assert unnamed.attrs["subject"] == name
        assert unnamed[name].cat.codes.tolist() == data["id"].cat.codes.tolist()


@pytest.mark.parametrize("extra", ["gain", "mean", "SD"])
def test_a_derived_column_is_no_condition(files, tmp_path, extra):
    rows = pd.read_csv(files / "repeated_wide.csv")
    rows[extra] = rows[["before", "after"]].mean(axis=1)
    rows.to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(ValueError, match=f"{extra}.*totals=True"):
        read_measurements(tmp_path / "a.csv")
    assert len(read_measurements(tmp_path / "a.csv", totals=True)) == 48


@pytest.mark.parametrize(
    "ending",
    ["", "\n\nNote: made up\n", "Mean,,,,30.0\n", '901,P1,"a\n0",u,1.5\n', "901,P1,a,u,\n"],
)
@pytest.mark.filterwarnings("ignore:A value is missing")
def test_a_long_file_reads_alike_with_and_without_pandas(tmp_path, monkeypatch, ending):
    rng = np.random.default_rng(1)
    rows = pd.DataFrame(
        {
            "trial": np.arange(1, 901),
            "id": [f"P{i % 300}" for i in range(900)],
            "kind": rng.choice(["a", "a ", "b"], 900),
            "b": rng.choice(["u", "v"], 900),
            "y": rng.normal(30, 2, 900).round(4),
        }
    )
    path, parsed = tmp_path / "a.csv", []
    path.write_text("Title\n" + rows.to_csv(index=False) + ending, encoding="utf-8")

    def watched(*arguments, parse=bulk._parsed):
        parsed.append(parse(*arguments))
        return parsed[-1]

    monkeypatch.setattr(bulk, "_parsed", watched)
    fast = read_measurements(path)
    assert parsed[0] or ending
    monkeypatch.setattr(bulk, "_parsed", lambda *_: None)
    pd.testing.assert_frame_equal(fast, read_measurements(path))
    assert fast["y"][:900].tolist() == rows["y"].tolist()


def test_replace_reaches_the_numbers_of_a_long_file(tmp_path):
    y = np.random.default_rng(1).normal(30, 2, 900).round(2)
    y[700] = -99
    pd.DataFrame({"a": ["u", "v"] * 450, "y": y}).to_csv(tmp_path / "a.csv", index=False)
    found = outcomes(read_measurements, tmp_path / "a.csv", missing="drop")
    assert np.delete(y, 700).tolist() in [data["y"].tolist() for data in found]
    given = {"missing": "drop", "replace": {"-99.0": ""}}
    assert len(read_measurements(tmp_path / "a.csv", **given)) == 899


def marked_as_people(path, rows, correlation, seed, headings="uvw"):
    rng = np.random.default_rng(seed)
    person = rng.normal(0, np.sqrt(correlation), (rows, 1))
    y = 30 + person + rng.normal(0, np.sqrt(1 - correlation), (rows, len(headings)))
    pd.DataFrame(y.round(2), columns=list(headings)).to_csv(path, index=False)
    return "subject" in read_measurements(path, totals=False).attrs


def test_a_wide_file_without_ids_is_marked_when_its_rows_go_together(tmp_path):
    path = tmp_path / "a.csv"
    assert sum(marked_as_people(path, 8, 0.8, seed) for seed in range(40)) >= 36
    assert sum(marked_as_people(path, 8, 0, seed) for seed in range(40)) <= 3
    assert marked_as_people(path, 4, 0, 1, ["preRT", "rt_post"])
    assert marked_as_people(path, 4, 0, 1, ["事前テスト", "事後テスト"])


def test_the_report_says_when_rows_were_not_taken_for_people(saved, capsys):
    path = saved("u,v / 1.5,3.5 / 2.6,2.5 / 3.9,3")
    for given, asks in ({}, True), ({"subject": "person"}, False):
        read_measurements(path, report=True, **given)
        assert ('subject="person"' in capsys.readouterr().out) == asks


def test_a_column_of_trials_names_nobody(saved):
    rows = " / ".join(f"{i},{'ab'[i % 2]},{i * 3 % 11}.5,{i * 5 % 13}.25" for i in range(1, 13))
    data = read_measurements(saved(f"trial,g,u,v / {rows}"))
    assert models.two_factor(data, "value", "g", "condition", draws=4).cells.n.sum() == 24


@pytest.mark.parametrize("given", [{}, {"subject": "block"}])
def test_blocks_are_kept_apart_as_people_are(saved, given):
    rows = " / ".join(f"{i},{'ab'[i % 2]},{i * 3 % 11}.5,{i * 5 % 13}.25" for i in range(1, 13))
    data = read_measurements(saved(f"block,g,u,v / {rows}"), **given)
    with pytest.raises(ValueError, match="subject='block'"):
        models.two_factor(data, "value", "g", "condition")


@pytest.mark.parametrize("remark", ["From a class survey", "学内調査より作成"])
def test_an_unmarked_remark_straight_under_a_table_is_asked_about(saved, remark):
    path = saved(f"{BODIES[0]} / {remark}")
    with pytest.raises(ValueError, match=r"skip=\[4\]"):
        read_table(path)
    assert read_table(path, skip=[4]).tolist() == SLEEP


WORDS = ["", "", "a", "b", "Total", "計", "Mean", "%", "n", "id", "NA", "notes", "Note: z", "a\\b"]
NUMBERS = ["0", "1", "2", "10", "25", "1.5", "2,5", "1,200", "50%", "007", "²", "９", "1e999"]
OPTIONS = {"totals": [True, False], "missing": ["drop", "keep"], "header": [1, [1, 2]]}
OPTIONS |= {"skip": [[2], "a"], "report": [True], "replace": [{"": 0}, {"a": "b"}]}


@pytest.mark.filterwarnings("ignore:A value is missing", "error::RuntimeWarning")
@pytest.mark.parametrize(
    ("read", "layouts"),
    [(read_table, ["cross", "long", "people"]), (read_measurements, ["long", "wide"])],
)
def test_any_jumble_is_read_or_refused_in_the_readers_own_words(saved, read, layouts):
    pick, results = random.Random(1), 0
    for _ in range(500):
        pools = [pick.sample(pick.choice([WORDS, NUMBERS]), 3) for _ in range(pick.randint(1, 4))]
        rows = [pick.choices(WORDS, k=len(pools))]
        rows += [list(map(pick.choice, pools)) for _ in range(pick.choice([0, 1, 2, 4, 13]))]
        options = OPTIONS | {"layout": layouts}
        given = {name: pick.choice(x) for name, x in options.items() if pick.random() < 0.2}
        try:
            read(saved(" / ".join(map(";".join, rows))), **given)
            results += 1
        except ValueError as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            assert "readers" in Path(last.filename).parts and last.line.startswith("raise"), rows
    assert results > 10
