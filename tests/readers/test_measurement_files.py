import numpy as np
import pytest

from checker import datasets, models
from checker.datasets import read_measurements

CELLS = {
    ("am", "quiet"): [30.5, 29.5],
    ("am", "music"): [32.0, 33.5],
    ("pm", "quiet"): [29.0, 28.5],
    ("pm", "music"): [30.25, 31.0],
}
BESIDE = "state,quiet,music / am,30.5,32 / am,29.5,33.5 / pm,29,30.25 / pm,28.5,31"
ABOVE = "am,,pm, / quiet,music,quiet,music / 30.5,32,29,30.25 / 29.5,33.5,28.5,31"
SCORES = "a,y / u,1 / v,4 / u,2 / v,3 / u,6 / v,5"


def cells(data, *factors, y="value"):
    return data.groupby(list(factors), observed=True)[y].agg(list).to_dict()


def test_the_sample_file(files):
    data = read_measurements(files / "measurements_semicolon.csv")
    assert len(data) == 12
    assert data["seconds"].mean() == pytest.approx(30.79, abs=0.005)
    assert list(data["condition"].cat.categories) == ["quiet", "music"]


def test_a_saved_experiment_gives_the_same_posterior(tmp_path):
    data = datasets.perceived_time("S1")
    data.to_csv(tmp_path / "s1.csv", sep=";", decimal=",")
    before, after = (
        models.two_factor(each, y="seconds", a="condition", b="state", seed=1).ab
        for each in (data, read_measurements(tmp_path / "s1.csv"))
    )
    np.testing.assert_allclose(before, after, atol=1e-9)


@pytest.mark.parametrize(
    ("text", "factor"),
    [
        (BESIDE, "state"),
        (f"Times /  / {BESIDE} / Mean,29.4,31.7 / SD,0.7,1.2", "state"),
        ("state,quiet,music / am,30.5,32 / ,29.5,33.5 / pm,29,30.25 / ,28.5,31", "state"),
        (
            "id,state,quiet,music,mean / 1,am,30.5,32,31.25 / 2,am,29.5,33.5,31.5 / "
            "3,pm,29,30.25,29.6 / 4,pm,28.5,31,29.75",
            "state",
        ),
        (ABOVE, "group"),
        (ABOVE.replace("am,,pm,", "am,am,pm,pm"), "group"),
        (
            "trial,am,,pm, / ,quiet,music,quiet,music / 1,30.5,32,29,30.25 / 2,29.5,33.5,28.5,31",
            "group",
        ),
    ],
)
def test_wide_sheets(saved, text, factor):
    assert cells(read_measurements(saved(text)), factor, "condition") == CELLS


def test_a_wide_xlsx_with_chosen_names(saved_xlsx):
    rows = [["am", None, "pm"], ["quiet", "music"] * 2, *zip(*CELLS.values(), strict=True)]
    data = read_measurements(saved_xlsx(rows, ["A1:B1", "C1:D1"]), names=["t", "sound"], y="s")
    assert cells(data, "t", "sound", y="s") == CELLS
    assert list(data["sound"].cat.categories) == ["quiet", "music"]


def test_a_stored_number_is_never_ambiguous(saved_xlsx):
    path = saved_xlsx([["a", "y"], ["u", 1.234], ["v", 987]])
    assert read_measurements(path)["y"].tolist() == [1.234, 987]


@pytest.mark.filterwarnings("error")
def test_a_shorter_column_is_not_missing_data(saved):
    data = read_measurements(saved("u,v / 1.5,2.5 / 2.6,3.5 / 3.9,"))
    assert cells(data, "condition") == {"u": [1.5, 2.6, 3.9], "v": [2.5, 3.5]}


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("u,v / 1.5,2.5 / 2.6, / 3.9,3.5", 6),
        ("u,v / 1.5,2.5 / 2.6,NA", 4),
        ("am,,pm, / u,v,u,v / ,2,3,4 / 1,2,3,5", 8),
        ("id,u,v / 1,1.5,2.5 / 2,2.6,", 4),
        ("a,b,y / u,x,1.5 / u,z, / v,x,2.5 / v,z,3.5", 4),
        ("a,b,y / u,x,1.5 / ,z,2.0 / v,x,2.5 / v,z,3.5", 4),
    ],
)
def test_a_missing_value_is_kept_and_reported(saved, text, rows):
    with pytest.warns(UserWarning, match="row 3 "):
        data = read_measurements(saved(text))
    assert (len(data), len(data.dropna())) == (rows, rows - 1)


def test_a_mistyped_level_is_asked_about(saved):
    path = saved("a,y / quiet,1 / music,4 / quiet,2 / msuic,3 / music,6 / quiet,5")
    with pytest.raises(ValueError, match=r"A5.*replace=\{'msuic': 'music'\}"):
        read_measurements(path)
    data = read_measurements(path, replace={"msuic": "music"})
    assert cells(data, "a", y="y") == {"quiet": [1, 2, 5], "music": [4, 3, 6]}


def test_numbers_that_count_up_are_no_condition(saved):
    rows = " / ".join(f",{i},{i * 3 % 11 + 2.5},{i * 5 % 13 + 2.25}" for i in range(1, 9))
    data = read_measurements(saved(f",Pot,u,v / {rows}"))
    assert (list(data["condition"].cat.categories), data.attrs["subject"]) == (["u", "v"], "Pot")


def test_levels_keep_their_order_beside_a_missing_one(saved):
    path = saved("dose,y / low,3.1 / low,3.4 / ,3.3 / high,5.5 / high,5.9 / high,5.1")
    assert list(read_measurements(path, missing="drop")["dose"].cat.categories) == ["low", "high"]


def test_people_who_were_named_when_reading_are_not_forgotten(saved):
    rows = (f"{who},{who < 'c'},{t},{ord(who) % 7 + len(t)}" for who in "abcd" for t in ("x", "yy"))
    data = read_measurements(saved("pupil,g,t,y / " + " / ".join(rows)), subject="pupil")
    with pytest.raises(ValueError, match="subject='pupil'"):
        models.two_factor(data, "y", "g", "t")


def test_merged_labels_reach_their_groups(saved):
    path = saved("a,y / am,3.1 / ,3.4 / ,3.3 / noon,4 / pm,9.5 / ,5.9 / ,5.1")
    groups = {"am": [3.1, 3.4, 3.3], "noon": [4], "pm": [9.5, 5.9, 5.1]}
    assert cells(read_measurements(path), "a", y="y") == groups
    assert cells(read_measurements(path, skip=6), "a", y="y") == groups | {"pm": [5.9, 5.1]}


@pytest.mark.parametrize(
    ("text", "given", "shape"),
    [
        ("u,g,v / 30.1,1,32.5 / 29.2,1,33.1 / 31.4,2,30.9", {"factors": ["g"]}, (6, 3)),
        ("id,mean,u,v / 1,2,1,3 / 2,5,4,6 / 3,4.5,2,7", {}, (6, 3)),
        ("student,teacher / 30.5,29.8 / 25.5,31.6 / 31.2,27", {}, (6, 2)),
        ("No,u,v / 1,1.5,2.5 / 2,2.6,3.5 / 3,3.9,3", {}, (6, 3)),
        (
            "g,mouse,u,v / "
            + " / ".join(
                f"{'ab'[i > 3]},{i},{i * 3 % 8}.5,{i * 5 % 9}.1" for i in (1, 2, 3, 5, 6, 7)
            ),
            {},
            (12, 4),
        ),
        ("Pupil,u,v / 7,6.5,8.5 / 3,7.6,4.5", {"subject": "pupil"}, (4, 3)),
        (f"{BESIDE} / 平均（秒）,29.4,31.7", {}, (8, 3)),
        ("good,average,poor / 3.5,2.5,4.5 / 1.5,4.5,2 / 5,1,3", {}, (9, 2)),
        ("u,v / 3,6 / 4,8 / 5,5 / 6,9", {}, (8, 2)),
        ("午前,午後 / 30.1,32.5 / 29.2,33.1 / 31.4,30.9 / 28.8, / 30.6,", {}, (8, 2)),
        ("name,u,v / Al,1.5,4 / Bo,3,2.5 / Mean,2.25,3.25 / Spread,1,1", {"totals": True}, (4, 3)),
    ],
)
def test_only_conditions_are_stacked(saved, text, given, shape):
    assert read_measurements(saved(text), **given).shape == shape


def test_an_empty_condition_is_kept(saved):
    with pytest.warns(UserWarning, match="row 2, 3 "):
        assert len(read_measurements(saved("u,v,w / 1.5,,2.5 / 2.6,,3.5"))) == 6


def test_coded_factors_and_ids_stay_as_they_are(saved):
    text = "id,a,dose,y / 001,1,0.5,4.2 / 002,1,2,5.1 / 003,2,0.5,6.3 / 004,2,2,7.7"
    assert read_measurements(saved(text)).to_dict("list") == {
        "id": ["001", "002", "003", "004"],
        "a": [1, 1, 2, 2],
        "dose": [0.5, 2, 0.5, 2],
        "y": [4.2, 5.1, 6.3, 7.7],
    }


@pytest.mark.parametrize(
    ("text", "argument", "total"),
    [
        ('a,y / u,"1,234" / v,"2,345"', {"decimal": ","}, 3.579),
        ("a;y / u;1.234 / v;2.345", {"decimal": ","}, 3579),
        ("a,y / u,1.234 / v,987", {"decimal": "."}, 988.234),
        ("sex,cm,y / m,170,60 / m,180,75 / f,160,50 / f,165,55", {"y": "y"}, 240),
        ("u,v / 1,2 / 2,2 / 1,3 / 2,3", {"layout": "wide"}, 16),
        ("u,v / 1.5,2 / 2.5,3 / 5,7 / 3,4", {"totals": True}, 21),
        ("u,v / 1.5,2 / 2.5,3 / 5,7 / 3,4 / 1.8,2.6", {"totals": True}, 21),
        ("sex,age,y / m,21,25 / m,23,22 / f,24,29 / f,22,27", {"y": "y"}, 103),
        ("a,y / low,1 / average,2 / high,4", {"totals": False}, 7),
        ("a,y / u,1 / u,3 / mean,2 / v,4 / v,6 / mean,5", {"totals": True}, 14),
        ("a,y / u,1 / U,2 / v,4 / u,5 / v,7 / v,9", {"case": "merge"}, 28),
        ("a,y / u,1 / U,2 / v,4 / v,5", {"case": "merge"}, 12),
        ("a,y / u,1.5 s / v,2.5 s", {"replace": {"s": ""}}, 4),
        ("a;y / u;55,5% / v;48,2%", {"replace": {"%": ""}}, 103.7),
        ("a,y / u,1.5 / v,absent / u,2 / v,3", {"replace": {"absent": ""}, "missing": "drop"}, 6.5),
        (f"{SCORES} / v,-99", {"replace": {"-99": ""}, "missing": "drop"}, 21),
        (f"{SCORES} / v,999", {"missing": "keep"}, 1020),
        ("id;a;y / 101;u;1,234 / 102;v;2,345", {"decimal": ","}, 3.579),
        (f"{SCORES} / u,5 / v,2 / Media,9", {"totals": True}, 28),
        ("Vp,y / 1,4 / 2,6 / MW,5 / 3,8 / 4,2 / 5,1 / 6,3 / MW,3.5", {"totals": True}, 24),
        ("u,v,Zuwachs / 1,5,4 / 3,4,1 / 2,9,7 / 6,8,2 / 4,7,3", {"totals": True}, 49),
        ("u,v / 30,32 / 28,35 / 32,31 / 30,33 / 30,32.75", {"totals": True}, 251),
        (f"{SCORES} / M,3.7 / SD,1.9", {"totals": True}, 21),
        ("10,20 / 11.5,19 / 14,22.5", {"header": 1}, 67),
    ],
)
def test_an_ambiguous_file_names_the_argument_that_settles_it(saved, text, argument, total):
    with pytest.raises(ValueError, match=f"{next(iter(argument))}="):
        read_measurements(saved(text))
    assert read_measurements(saved(text), **argument).iloc[:, -1].sum() == pytest.approx(total)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,y / u,1.5 / v,about 2 / w,3.5", "B3"),
        ("u,v,w / 0.3,0.2,0.08 / 0.2,0.3,ND / 0.4,0.1,ND", "C3"),
        (",t,y / 1,pre,5 / 1,post,8.5 / 2,pre,6 / 2,post,7", "A2.*heading"),
        ("a;y / u;1,5 / v;2.5", "B3"),
        ("u,v,w / 1.5,2.5,3.5 s / 2.5,3.5,4.5 s", "C2"),
        ("u,x,1.5 / u,z,2.5 / v,x,3.5", "header="),
        ("a,b,y / u,x,30,5 / u,z,29,5 / v,x,31,0 / v,z,32,5", "heading of its own"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(saved, text, message):
    with pytest.raises(ValueError, match=message):
        read_measurements(saved(text))
