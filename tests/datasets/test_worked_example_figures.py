import pandas as pd
import pytest

from checker.datasets import beside_printed, printed


def test_printed_figures_keep_the_order_of_the_source():
    table = printed("S2", "Table 10-11")
    assert list(table.index) == ["eta2_a", "delta_a"]
    assert list(table.columns) == ["EAP", "post.sd", "2.5%", "5%", "50%", "95%", "97.5%"]
    assert table.loc["delta_a", "97.5%"] == 0.79


def test_a_table_shows_only_what_was_printed_with_its_zeros():
    live = pd.DataFrame({"post.sd": [0.11021], "50%": [0.4]}, ["delta_ab"])
    shown = beside_printed(live, "S1", "Table 10-5")
    assert shown.to_dict("index") == {
        ("delta_ab", "post.sd"): {"computed": "0.1102", "printed": "0.110"}
    }


@pytest.mark.parametrize(
    ("live", "example", "where", "expected"),
    [
        (pd.Series({"a[2]": 0.99531}), "S1", "Table 10-4", ["0.9953", "0.995"]),
        ({"G2": 16.3227}, "breakfast", "[A][B]", ["16.323", "16.32"]),
        ({("model", "df"): 1}, "breakfast", "[A][B]", ["1", "1"]),
        ({"lambda_A[1]": -1e-16}, "breakfast", "[AB]", ["0.0000", "0.000"]),
        ({("mu[1,1]", "EAP"): 30.08}, "S1", "Table 10-6", ["30.080", "–"]),
    ],
)
def test_figures_are_found_by_quantity_or_statistic(live, example, where, expected):
    assert beside_printed(live, example, where).to_numpy().tolist() == [expected]


@pytest.mark.parametrize(
    ("name", "where", "message"),
    [("eta_a", "Table 10-11", "eta2_a"), ("EAP", "Table 10-11", "pair"), ("EAP", "10-11", "Table")],
)
def test_an_unmatched_name_is_an_error(name, where, message):
    with pytest.raises(ValueError, match=message):
        beside_printed({name: 1}, "S2", where)
