from itertools import combinations

import networkx as nx
import numpy as np
from scipy.stats import chi2, chi2_contingency

from checker import datasets
from tests.exercises.independent import poisson_fit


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


def tenants_g2():
    table = datasets.housing()

    def is_kept(pair):
        fit = poisson_fit(table, " + ".join("*".join("abcd".replace(x, "")) for x in pair))
        return chi2.sf(fit.deviance, fit.df_resid) < 0.05

    cliques = nx.find_cliques(nx.Graph(filter(is_kept, combinations("abcd", 2))))
    return poisson_fit(table, " + ".join(map("*".join, cliques))).deviance


ROUTES = {
    "graph.statements": lambda: chosen(separated, "ADB", "ADBC", "AED", "BCA", "BE", "BCADE"),
    "graph.cliques": lambda: list(nx.find_cliques(graph_of("AB AC BC BD CD CF DE EF"))),
    "graph.graphical": lambda: chosen(
        is_graphical, "AB AC AD", "AB AC BC CD", "ABC BCD", "AB AD BC CD", "ABC ABD CD"
    ),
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
    "graph.tenant_edges": lambda: graph_of("ABC ACD"),
    "graph.no_edge": lambda: (
        "a" if len(nx.minimum_node_cut(graph_of("ABC ACD"), *"BD")) > 1 else "b"
    ),
    "graph.tenants_summed": lambda: [
        x for x, c in nx.clustering(graph_of("ABC ACD")).items() if c == 1
    ],
    "graph.hidden_edge": lambda: "d",
    "graph.case": tenants_g2,
}
