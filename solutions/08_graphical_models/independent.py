from itertools import combinations

import networkx as nx
import numpy as np
from scipy.stats import chi2, chi2_contingency

from checker import datasets


def graph_of(brackets):
    return nx.Graph(pair for bracket in brackets.split() for pair in combinations(bracket, 2))


def is_graphical(brackets):
    cliques = {"".join(sorted(clique)) for clique in nx.find_cliques(graph_of(brackets))}
    return cliques == set(brackets.split())


def chosen(holds, *options):
    return [letter for letter, each in zip("abcdef", options, strict=False) if holds(each)]


def separated(statement):
    x, y, *given = statement
    return not nx.has_path(nx.restricted_view(graph_of("AB AC BD CD DE"), given, []), x, y)


def is_needed(pair):
    """A test of independence in each stratum of the other two variables, added up."""
    counts = np.moveaxis(np.array(datasets.lecture_survey()), list(map("ABCD".index, pair)), [2, 3])
    tests = (
        chi2_contingency(stratum, correction=False, lambda_="log-likelihood")
        for stratum in counts.reshape(4, 2, 2)
    )
    return chi2.sf(sum(test.statistic for test in tests), 4) < 0.05


ROUTES = {
    "graph.edges": lambda: graph_of("ABC CD DE"),
    "graph.statements": lambda: chosen(separated, "ADB", "ADBC", "AED", "BCA", "BE", "BCADE"),
    "graph.separator": lambda: nx.minimum_node_cut(graph_of("ABC AD BE CE DF EF"), "A", "F"),
    "graph.in_words": lambda: "d",
    "graph.summed_over": lambda: "A-C, A-D, C-D, D-E",
    "graph.cliques": lambda: list(nx.find_cliques(graph_of("AB AC BC BD CD CF DE EF"))),
    "graph.graphical": lambda: chosen(
        is_graphical, "AB AC AD", "AB AC BC CD", "ABC BCD", "AB AD BC CD", "ABC ABD CD"
    ),
    "graph.from_theory": lambda: "[DC][CBA]",
    "graph.decomposable": lambda: chosen(
        lambda brackets: is_graphical(brackets) and nx.is_chordal(graph_of(brackets)),
        "ABC BCD DE",
        "ABC AE CD DE",
        "ABC ACD ADE",
        "ABE ADE BCE CDE",
        "AB AC BC CD DE",
    ),
    "graph.closed_form": lambda: 528 * (1364 / 1490) * (1438 / 1490),
    "graph.from_data": lambda: list(filter(is_needed, combinations("ABCD", 2))),
}
