import numpy as np
import pandas as pd
import pytest

from checker import datasets
from checker.datasets import read_table

BREAKFAST = [[60, 20], [30, 40]]
KANJI = datasets.foot_kanji().margin("grade", "foot", "kanji").tolist()
LONG = "d,no,60 / d,yes,20 / r,no,30 / r,yes,40"


def test_the_sample_files(files):
    breakfast = read_table(files / "breakfast_excel_ja.csv")
    assert np.asarray(breakfast).tolist() == BREAKFAST
    assert breakfast.levels == (("毎日食べる", "食べない日がある"), ("遅刻なし", "遅刻あり"))
    kanji = read_table(files / "kanji_merged_cells.tsv")
    assert (kanji.tolist(), kanji.variables) == (KANJI, ("学年", "足の大きさ", "C"))
    long = read_table(files / "counts_long.csv")
    assert long.tolist() == [[1200, 300], [1350, 150]]
    assert long.levels == (("drug", "placebo"), ("None", "Mild"))


@pytest.mark.parametrize(
    "text",
    [
        "meal,no,yes / d,60,20 / r,30,40",
        ",1,2 / 1,60,20 / 2,30,40",
        "meal,2020,2021 / d,60,20 / r,30,40",
        '"no"\t"yes" / "d"\t60\t20 / "r"\t30\t40',
        "sep=; / meal;no;yes / d;60,0;20,0 / r;30,0;40,0",
        ",,, / ,Survey,, / ,,no,yes / ,d,60,20 / ,,, / ,r,30,40 / ,,, / ,Made up for a class,,",
        "Date:,1 May / By,Ann / meal,no,yes / d,60,20 / r,30,40 / Note: made up",
        "Count of id,Column Labels,, / Row Labels,no,yes,Grand Total / d,60,20,80 / r,30,40,70 / "
        "Grand Total,90,60,150",
        ",late,,Total / meal,no,yes, / d,60,20,80 / r,30,40,70 / Total,90,60,",
        "meal,All,no,yes / All,150,90,60 / d,80,60,20 / r,70,30,40",
        "meal,no,yes / d,60,20 / %,75%,25% / r,30,40 / %,43%,57%",
        ",no,yes / d,60 (75%),20 (25%) / r,30 (43%),40 (57%)",
        "meal,no,,yes, / ,n,%,n,% / d,60,75,20,25 / r,30,43,40,57",
        "meal,,no,yes / d,Count,60,20 / ,% of row,75%,25% / r,Count,30,40 / ,% of row,43%,57%",
        "meal,no,yes,n / d,60,20,80 / r,30,40,70",
        "test,(+),(-) / d,60,20 / r,30,40",
        "a,b,n,% / d,no,60,30% / d,yes,20,20% / r,no,30,20% / r,yes,40,30%",
        "post,likes,comments / d,60,20 / r,30,40",
        ",no,yes,合計 / 効率重視,60,20,80 / 品質重視,30,40,70 / 合計,90,60,150",
        "meal,no,yes / #1 fan,60,20 / #2 fan,30,40",
        "meal,no,%,yes,%,Remarks / d,60,75%,20,25%,ok / r,30,43%,40,57%,",
        f"meal,late,count / {LONG}",
        f"meal,late,pupils / {LONG}",
        f"meal,late,人数 / {LONG} / 合計,,150",
        f"meal,late,n / {LONG} / ,Total,150",
        "meal,late,n / d,no,60 / ,yes,20 / d Total,,80 / r,no,30 / ,yes,40 / r Total,,70",
        "meal,late,n / 1,0,60 / 1,1,20 / 2,0,30 / 2,1,40",
        "n,meal,late,percent / 60,d,no,40 / 20,d,yes,13 / 30,r,no,20 / 40,r,yes,27",
        '"","meal","late","Freq" / 1,d,no,60 / 2,r,no,30 / 3,d,yes,20 / 4,r,yes,40',
        f",,Values / meal,late,count / {LONG}",
        f"Group,,Values / meal,late,count / {LONG}",
    ],
)
def test_ways_to_write_one_table(saved, text):
    assert read_table(saved(text)).tolist() == BREAKFAST


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("meal\\late,no,yes / d,60,20 / r,30,40", ("meal", "late")),
        (",late, / meal,no,yes / d,60,20 / r,30,40", ("meal", "late")),
        ("B,no,yes / d,60,20 / r,30,40", ("B", "C")),
    ],
)
def test_variables_are_named_from_the_header(saved, text, names):
    assert read_table(saved(text)).variables == names


def test_two_header_rows_and_merged_cells(saved, saved_xlsx):
    text = ",large,,small, / ,high,low,high,low / lower,15,25,45,115 / upper,108,32,52,8"
    assert read_table(saved(text)).tolist() == KANJI
    rows = [
        ["Pupils"],
        ["grade", "foot", "kanji"],
        [None, None, "high", "low"],
        ["lower", "large", 15, 25],
        [None, "small", 45, 115],
        ["upper", "large", 108, 32],
        [None, "small", 52, 8],
        ["Total", None, 220, 180],
    ]
    merged = ["A1:D1", "A2:A3", "B2:B3", "C2:D2", "A4:A5", "A6:A7", "A8:B8"]
    table = read_table(saved_xlsx(rows, merged))
    assert (table.tolist(), table.variables) == (KANJI, ("grade", "foot", "kanji"))


@pytest.mark.parametrize("seed", range(15))
def test_what_pandas_writes_is_read_back(tmp_path, seed):
    rng = np.random.default_rng(seed)
    names = ["p", "q", "r"][: rng.integers(2, 4)]
    people = pd.DataFrame(
        {name: rng.choice([name + x for x in "xyz"[: rng.integers(2, 4)]], 300) for name in names}
    )
    expected = people.value_counts().to_dict()
    path, sep = tmp_path / "data.csv", ",;\t"[seed % 3]
    down = [people[name] for name in names[:-1]]
    for frame, index in [
        (people, seed % 2 == 0),
        (people.value_counts(), True),
        (pd.crosstab(down, people[names[-1]], margins=True), True),
    ]:
        frame.to_csv(path, sep=sep, index=index)
        assert read_table(path).to_series().to_dict() == expected


@pytest.mark.parametrize(
    ("text", "argument", "expected"),
    [
        ("g,x,n / AA,u,1 / Aa,v,2", {"case": "keep"}, [[1, 0], [0, 2]]),
        ("g,x,n / drug,u,1 / Drug,v,2", {"case": "merge"}, [[1, 2]]),
        ("dose,no,yes / 1,60,20 / 2,30,40", {"layout": "cross"}, BREAKFAST),
        ("meal,Y,N / d,60,20 / r,30,40", {"layout": "cross"}, BREAKFAST),
        ("meal,10,50 / d,60,20 / r,30,40", {"header": 1}, BREAKFAST),
        (",no,yes / d,60,- / r,-,40", {"replace": {"-": 0}}, [[60, 0], [0, 40]]),
        (",no,yes / d,60, / r,,40", {"replace": {"": 0}}, [[60, 0], [0, 40]]),
        (",no,yes / d,60人,20人 / r,30人,４０人", {"replace": {"人": ""}}, BREAKFAST),
        (f"a,b,n / {LONG.replace('r,yes', 'r,yse')}", {"replace": {"yse": "yes"}}, BREAKFAST),
        ("a / set a / set a / set b / set a", {"case": "keep"}, [3, 1]),
        (
            "Seeds (5% salt) / ,no,yes / d,75,25 / r,43,57",
            {"layout": "cross"},
            [[75, 25], [43, 57]],
        ),
        (f"a,b,n / {LONG.replace('r,no', 'r,no.')}", {"replace": {"no.": "no"}}, BREAKFAST),
        (f"a,b,n / {LONG} / Summe,,150", {"totals": True}, BREAKFAST),
        ("id,age,a / 1,20,x / 2,21,y / 3,20,x / 4,21,x", {"variables": ["a"]}, [3, 1]),
        ("a,b / x,3 / x,4 / y,3 / x,3", {"layout": "people"}, [[2, 1], [1, 0]]),
        ("a,b,c / 1,1,60 / 1,2,20 / 2,1,30 / 2,2,40", {"count": "c"}, BREAKFAST),
        ("a,b,n / x,u,1 / x,u,2 / y,v,4", {"variables": ["a", "b"]}, [[3, 0], [0, 4]]),
        ("a,b / x,u / x,u / y, / y,v / NA,u", {"missing": "drop"}, [[2, 0], [0, 1]]),
        (",no,yes / d,60,20 / r,30,40 / Summe,90,60", {"totals": True}, BREAKFAST),
        (",no,yes / d,60,20 / r,30,40 / ,90,60", {"totals": True}, BREAKFAST),
        (",no,yes / d,60,20 / r,30,40 / Total,95,60", {"totals": True}, BREAKFAST),
        (",no,yes / AML,60,20 / ALL,30,40", {"totals": False}, BREAKFAST),
        (",no,yes / d,60.000,20.000 / r,30.000,40.000", {"decimal": "."}, BREAKFAST),
    ],
)
def test_an_ambiguous_file_names_the_argument_that_settles_it(saved, text, argument, expected):
    with pytest.raises(ValueError, match=f"{next(iter(argument))}="):
        read_table(saved(text))
    assert read_table(saved(text), **argument).tolist() == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        (",no,yes / d,6O,20 / r,30,40", "B2.*6O"),
        (",no,yes / d,,20 / r,30,40", "B2"),
        (",no,yes / d,60,20 / r,30,40 / s,,", "B4"),
        (",no,yes / d,60,20 / r,-1,40", "B3"),
        (",no,yes / d,60,20.5 / r,30,40", "C2.*whole number"),
        (",u,u,v / d,60,20,1 / r,30,40,2", "heading"),
        ("meal,no,yes / d,60,20,7 / r,30,40", "D3"),
        ("a,n / yes,11 / no,20 / I do not know,", "B4"),
        (",no,yes,Summe,Anteil / d,60,20,80,75 / r,30,40,70,43", "totals=True"),
        ("性別,はい,いいえ / 男,60,40 / 女,25,75 / ※数値は％", "percentages"),
        ("hour,yes,no / 8:00,3,4 / 8:30,5,9 / 9:00,,", "B4"),
        ("Share (%) / ,no,yes / d,75,25 / r,43,57", "percentages"),
        (",no (%),yes (%) / d,40,13 / r,20,27", "percentages"),
        ("id,a / " + " / ".join(f"P{i % 9},{'xy'[i % 2]}" for i in range(10)), "A11.*'P0'.*once"),
        ("60,20 / 30,40", "layout"),
        ("d,60,20 / r,30,40 / s,1,2", "header="),
        (LONG, "header="),
        ("x,u / x,v / y,u / y,u", "header="),
        ("a,b / x,u / x,u / a,b / y,v", "header="),
        ("a,b / x,u / x,u / y,v / y,", "B5.*missing="),
        ("a,b / x,u / x,u / y,v /  / z,", "B6.*missing="),
        ("x,1,2 / y,3,4", "layout"),
        (",a,b / 0,0,1 / 1,1,1 / 2,1,0 / 3,0,0", "layout"),
        ("a,b,n / x,u,1 / x,,2", "B3"),
        ("a,b,n / x,u,1 / x,v,2 / ,u,3 / y,v,4", "A4.*label"),
        ("a,b,c,d / x,u,1,2 / x,v,3,4 / y,u,5,6", "'y', 'v'"),
        ("a,b,n / x,u,1,200 / x,v,300", "heading of its own|layout"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(saved, text, message):
    with pytest.raises(ValueError, match=message):
        read_table(saved(text))


@pytest.mark.parametrize("cell", ["1,200", "1.200", "1 200", "１，２００", "1200.0", "1.2E3"])
def test_thousands(saved, cell):
    assert read_table(saved(f";u;v / x;{cell};2 / y;3;4"))[0, 0] == 1200


def test_people_with_an_id_and_coded_answers(saved):
    table = read_table(saved("ID,a,b / 01,1,+ / 02,1,- / 03,2,+ / 04,1,+ / 05,3,- / 06,3,-"))
    assert (table.variables, table.tolist()) == (("a", "b"), [[2, 1], [1, 0], [0, 2]])


def test_every_person_is_counted_and_nothing_else(saved):
    assert read_table(saved("a,b / x,u / x,u / y,v /  / maybe,maybe")).sum() == 4
    assert read_table(saved("a / agree / agree /  / strongly agree")).sum() == 3
    assert read_table(saved("id,a,b / 1,x,u / 2,x,v / 3,y,u / Total,3,3")).sum() == 3


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("colour,count / red,10 / blue,20 / green,30 / Total,60", 60),
        ("colour,count / red,10 / blue,20 / green,30 / Summe,60", 60),
        ("shop,good,poor,average,Total / A,10,20,31,61 / B,15,22,18,55", 116),
        (",no,yes,Summe,Anteil / d,60,20,80,75 / r,30,40,70,43", 150),
    ],
)
def test_leaving_totals_out_keeps_every_real_level(saved, text, total):
    assert read_table(saved(text), totals=True).sum() == total


def test_levels_that_are_percentages_or_alike_are_counted(saved):
    rows = (f"{i},{i % 2 + 1},{10 + i // 8 * 10}%,{'AB' if i < 2 else 'A'}型" for i in range(16))
    assert read_table(saved("id,year,discount,blood / " + " / ".join(rows))).shape == (2, 2, 2)


@pytest.mark.parametrize(
    ("text", "shape", "total"),
    [
        ("blood,n,% / A,40,40% / O,30,30% / B,20,20% / AB,10,10%", (4,), 100),
        (",yes n (%),no n (%) / a,60 (60%),40 (40%) / b,25 (25%),75 (75%)", (2, 2), 200),
        ("dose,dead,alive / " + " / ".join(f"{i}mg,{i},{9 - i}" for i in range(6)), (6, 2), 54),
        ("answer / yes / yes / yes / yes / no", (2,), 5),
        ("性別,メモ / 男,あり / 女,なし / 男,なし / 女,なし / 男,あり", (2, 2), 5),
    ],
)
def test_tidy_files_need_no_argument(saved, text, shape, total):
    table = read_table(saved(text))
    assert (table.shape, table.sum()) == (shape, total)


def test_a_dose_with_a_percent_sign_is_a_level(saved):
    path = saved("salt,alive,dead / 0,14,1 / 0.5,12,4 / 1%,7,9")
    assert read_table(path, layout="cross").sum() == 47


def test_a_thousand_far_down_a_long_file(saved):
    rows = " / ".join(f"t{i};{i}" for i in range(300))
    assert read_table(saved(f"town;n / {rows} / last;1.000")).sum() == sum(range(300)) + 1000


def test_a_skipped_row_leaves_its_merged_label_to_its_group(saved):
    path = saved("a,b,no,yes / A,u,3,4 / ,v,5,11 / B,w,6,2 / ,u,8,9 / ,v,1,7")
    assert read_table(path, skip=[4]).tolist() == [[[3, 4], [5, 11]], [[8, 9], [1, 7]]]


@pytest.mark.parametrize("people", [30, 300])
def test_a_person_who_comes_twice_is_named(saved, people):
    rows = (f"{17 if i == 25 else i},{'xy'[i % 2]},{'uv'[i % 3 == 0]}" for i in range(people))
    path = saved("id,a,b / " + " / ".join(rows))
    with pytest.raises(ValueError, match=r"A27 holds '17'.*skip=\[27\]"):
        read_table(path)
    assert read_table(path, skip=[27]).sum() == people - 1
    assert read_table(path, variables=["a", "b"]).sum() == people


def test_variables_sum_a_long_table_and_never_count_its_rows(saved):
    path = saved(f"meal,late,pupils / {LONG}")
    with pytest.raises(ValueError, match="count='pupils'"):
        read_table(path, variables=["meal"])
    assert read_table(path, variables=["meal"], count="pupils").tolist() == [80, 70]


@pytest.mark.parametrize("levels", [("0", "1"), ("007", "07"), ("TRUE", "FALSE"), ("x", "1.200")])
def test_the_labels_of_a_long_file_stay_as_typed(saved, levels):
    rows = " / ".join(f"{levels[i % 2]},{'uv'[i % 3 == 0]}" for i in range(600))
    table = read_table(saved(f"a,b / {rows}"), layout="people", decimal=".")
    assert (table.levels[0], table.tolist()) == (levels, [[100, 200], [100, 200]])


def test_rows_of_a_second_header_are_no_people(saved):
    rows = " / ".join(f"{'xy'[i % 2]},{'uv'[i % 3 == 0]}" for i in range(12))
    path = saved(f"Q1,Q2 / Your pet?,Hay fever? / QID1,QID2 / {rows}")
    with pytest.raises(ValueError, match=r"skip=\[2, 3\]"):
        read_table(path)
    assert read_table(path, skip=[2, 3]).sum() == 12


def test_too_many_cells_are_refused(saved):
    rows = " / ".join(f"a{i},b{i},c{i}" for i in range(200))
    with pytest.raises(ValueError, match="limit"):
        read_table(saved(f"a,b,c / {rows}"), layout="people", header=1, variables=["a", "b", "c"])


def test_a_misspelt_argument_is_refused(files):
    with pytest.raises(ValueError, match="'cross'"):
        read_table(files / "counts_long.csv", layout="crosstab")
    with pytest.raises(ValueError, match="'Side effect'"):
        read_table(files / "counts_long.csv", count="total")
