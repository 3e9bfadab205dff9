"""Chapter 8: Graphical models."""

from collections.abc import Callable
from itertools import combinations

from checker import datasets, models
from checker.answers import Brackets, Choice, Exercise, Groups, Mistake, Number, Subset
from checker.exercises import mistakes as m
from checker.exercises.drills import counts
from checker.exercises.routes import needed_edges
from checker.models import Model

STATEMENTS = [
    ("A", "D", "B"),
    ("A", "D", "BC"),
    ("A", "E", "D"),
    ("B", "C", "A"),
    ("B", "E", ""),
    ("B", "C", "ADE"),
]
PERHAPS_GRAPHICAL = [
    "[AB][AC][AD]",
    "[AB][AC][BC][CD]",
    "[ABC][BCD]",
    "[AB][AD][BC][CD]",
    "[ABC][ABD][CD]",
]
PERHAPS_DECOMPOSABLE = [
    "[ABC][BCD][DE]",
    "[ABC][AE][CD][DE]",
    "[ABC][ACD][ADE]",
    "[ABE][ADE][BCE][CDE]",
    "[AB][AC][BC][CD][DE]",
]
PAIRS = [x + y for x, y in combinations("ABCD", 2)]
TENANTS = "[ABC][ACD]"
CELL = (2, 0, 1, 0)  # third class, male, adult, did not survive

GROUPS_FOR_EDGES = Mistake(
    "groups_for_edges",
    "A group of three for its edges",
    "An edge joins exactly two nodes. Write out every pair in the group.",
)


def letters(holds: Callable[..., bool], options: list) -> list[str]:
    return [letter for letter, each in zip("abcdef", options, strict=False) if holds(each)]


def smallest_separator(model: Model) -> tuple[str, ...]:
    sets = (held for size in range(5) for held in combinations("BCDE", size))
    return next(held for held in sets if model.separates("A", "F", held))


def edges_without_b(model: Model) -> list[tuple[str, ...]]:
    graph = model.graph()
    joined = list(combinations(graph["B"], 2))
    graph.remove_node("B")
    return [*graph.edges, *joined]


def can_be_summed_over(model: Model) -> list[str]:
    graph = model.graph()
    return [x for x in graph if all(graph.has_edge(*pair) for pair in combinations(graph[x], 2))]


def pairs_associated(table: models.Table) -> list[str]:
    return [p for p in PAIRS if models.loglinear(table.margin(*p), "[A][B]").p_value < 0.05]


def g2_of_graph(table: models.Table, edges: list[str]) -> float:
    return models.loglinear(table, Model([*"ABCD", *edges]).cliques).g2


def lacking(*edges: str) -> Model:
    """The graphical model of four variables that has every edge but these."""
    return Model(Model([*"ABCD", *(pair for pair in PAIRS if pair not in edges)]).cliques)


def star_count(table: models.Table) -> float:
    return models.closed_form(table, "[AD][BD][CD]")[CELL]


EXERCISES = [
    Exercise(
        "graph.tenant_edges",
        Groups(datasets.housing().variables),
        data=lambda: Model(TENANTS),
        reference=lambda model: model.edges,
        mistakes={
            GROUPS_FOR_EDGES: str,
            Mistake(
                "neighbouring_letters_only",
                "Only neighbouring letters joined",
                "Every two letters in a bracket are joined, whether or not they stand side by "
                "side.",
            ): "AB BC AC CD",
            Mistake(
                "edge_across_brackets",
                "An edge across two brackets",
                "Two variables are joined only if one bracket holds them both.",
            ): PAIRS,
        },
        hints=[
            "Take one bracket at a time, and write down every pair of letters in it.",
            "A bracket of three letters holds three pairs.",
        ],
        explanation="Each bracket gives a triangle, and the two share the edge $AC$. Only "
        "influence and the kind of home are not joined.",
    ),
    Exercise(
        "graph.statements",
        Subset("abcdef"),
        data=lambda: Model("[AB][AC][BD][CD][DE]"),
        reference=lambda model: letters(lambda s: model.separates(*s), STATEMENTS),
        mistakes={
            Mistake(
                "one_path_blocked",
                "One blocked path is not enough",
                "Every path must be blocked. In a and in d, look for the other way round.",
            ): "abcdf",
            Mistake(
                "path_through_c_open",
                "A path from A to D is still open",
                "Cover B. Can you still get from A to D?",
            ): "abcf",
            Mistake(
                "path_through_d_open",
                "A path from B to C is still open",
                "Cover A. Can you still get from B to C?",
            ): "bcdf",
            Mistake(
                "no_edge_as_independence",
                "No edge taken for independence",
                "With nothing held fixed, association travels along any path, however long.",
            ): "bcef",
            Mistake(
                "any_given_set",
                "It matters what is given",
                "None of these pairs has an edge, but the given nodes must also block every path.",
            ): "abcdef",
            Mistake(
                "pairwise_rule_forgotten",
                "The pairwise rule overlooked",
                "These are right. A set that separates still does so with more nodes added.",
            ): "bc",
            Mistake(
                "single_node_missed",
                "One node can block several paths",
                "These are right. Look for a node through which all the paths to E pass.",
            ): "bf",
        },
        hints=[
            "For each statement, cover the given nodes and try to walk from one side to the other.",
            "$A$, $B$, $D$ and $C$ form a ring, so there are two ways between opposite corners.",
        ],
        explanation="Opposite corners of the ring are separated only when both the other corners "
        "are held, as in b and f. Every path to $E$ passes through $D$, which gives c. With "
        "nothing held, the path from $B$ through $D$ to $E$ is open.",
    ),
    Exercise(
        "graph.no_edge",
        Choice(),
        reference="a",
        mistakes={
            Mistake(
                "one_path_blocked",
                "One blocked path is not enough",
                "Cover A. Can you still get from B to D?",
            ): "b",
            Mistake(
                "edge_as_arrow",
                "An edge read as an arrow",
                "The graph speaks of association, and is silent on causes.",
            ): "c",
            Mistake(
                "no_edge_as_independence",
                "No edge taken for independence",
                "With nothing held fixed, association travels along any path, however long.",
            ): "d",
        },
        hints=[
            "Sketch the graph of $[ABC][ACD]$, and list the paths from $B$ to $D$.",
            "What must be held fixed to block them all?",
        ],
        explanation="One path runs through $A$ and another through $C$, so both must be held. "
        "Over all the tenants, influence does differ between the kinds of home (p = 0.01).",
    ),
    Exercise(
        "graph.tenants_summed",
        Subset(datasets.housing().variables),
        data=lambda: Model(TENANTS),
        reference=can_be_summed_over,
        mistakes={
            Mistake(
                "held_for_summed",
                "Held fixed in place of summed over",
                "Holding a node fixed adds no edge, but summing over it joins its neighbours.",
            ): "ABCD",
            Mistake(
                "separator_summed",
                "The variables that do add an edge",
                "Each of these has two neighbours that are not yet joined.",
            ): "AC",
        },
        hints=[
            "For each node in turn, list its neighbours.",
            "No edge is added if those neighbours are all joined already.",
        ],
        explanation="The neighbours of $B$ are $A$ and $C$, which are joined already, and so are "
        "those of $D$. Summing over $A$ or $C$ would join $B$ to $D$.",
    ),
    Exercise(
        "graph.cliques",
        Groups("ABCDEF"),
        data=lambda: Model(["AB", "AC", "BC", "BD", "CD", "CF", "DE", "EF"]),
        reference=lambda graph: graph.cliques,
        mistakes={
            Mistake(
                "edges_for_cliques",
                "Edges in place of cliques",
                "An edge is a clique only if no third node is joined to both its ends.",
            ): lambda graph: graph.edges,
            Mistake(
                "triangles_only",
                "Only the triangles",
                "An edge that lies in no triangle is a clique of two.",
            ): "ABC BCD",
            Mistake(
                "triangles_merged",
                "Two triangles merged",
                "In a clique every two nodes are joined. Is there an edge from A to D?",
            ): "ABCD CF DE EF",
            Mistake(
                "ring_as_clique",
                "A ring taken for a clique",
                "Four nodes need all six edges to be a clique, diagonals included.",
            ): "ABC BCD CDEF",
        },
        hints=[
            "Find the triangles first, and see whether any of them can take a fourth node.",
            "Every edge must lie in some clique. Which edges have you not yet used?",
        ],
        explanation="The two triangles share the edge $BC$, but do not merge, because $A$ and $D$ "
        "are not joined. The other three edges lie in no triangle, so each is a clique. Cliques "
        "may overlap, and need not be of one size.",
    ),
    Exercise(
        "graph.graphical",
        Subset("abcde"),
        reference=lambda: letters(lambda text: Model(text).is_graphical, PERHAPS_GRAPHICAL),
        mistakes={
            Mistake(
                "ring_not_graphical",
                "A ring of four can be graphical",
                "These are right. A ring of four holds no triangle, so what are its cliques?",
            ): "ac",
            Mistake(
                "hidden_clique",
                "A clique larger than any bracket",
                "Count the edges of e. How many of its four nodes are joined to one another?",
            ): "acde",
            Mistake(
                "triangle_without_bracket",
                "A triangle without its bracket",
                "The graph of b holds a triangle. Does the model have that three-way term?",
            ): "abcd",
            Mistake(
                "hierarchical_for_graphical",
                "Hierarchical taken for graphical",
                "All five have a graph, but a graphical model has every clique as a bracket.",
            ): "abcde",
            Mistake(
                "ring_and_hidden_clique",
                "Look again at d and e",
                "Draw both graphs and list their cliques. Only one list matches its brackets.",
            ): "ace",
        },
        hints=[
            "Look for nodes that are all joined to one another, yet share no bracket.",
            "In e, the three brackets between them supply every possible edge.",
        ],
        explanation="In b the triangle $ABC$ has no bracket. In e all six edges are present, so "
        "the only clique is $ABCD$. The ring d has no triangle, so its cliques are its four "
        "edges, and those are its brackets.",
    ),
    Exercise(
        "graph.decomposable",
        Subset("abcde"),
        reference=lambda: letters(lambda text: Model(text).is_decomposable, PERHAPS_DECOMPOSABLE),
        mistakes={
            Mistake(
                "ring_among_triangles",
                "A bare ring among the triangles",
                "In d, cover E and look at what is left. A chord must join two nodes of the ring "
                "itself.",
            ): "acd",
            Mistake(
                "graph_alone_judged",
                "Judged by the graph alone",
                "A decomposable model must first be graphical. Compare the brackets of e with its "
                "cliques.",
            ): "ace",
            Mistake(
                "one_chord_enough",
                "One chord is not always enough",
                "The chord in b cuts the ring of five into a triangle and a smaller ring.",
            ): "abc",
            Mistake(
                "graphical_for_decomposable",
                "Graphical taken for decomposable",
                "These four are graphical. Now look for rings of four that have no chord.",
            ): "abcd",
            Mistake(
                "two_tests_needed",
                "Two of these fail, for different reasons",
                "Check d for a ring of four with no chord, and check whether e is graphical.",
            ): "acde",
        },
        hints=[
            "There are two tests. Are the brackets the cliques? Has every long ring a chord?",
            "To find a bare ring of four, cover one node at a time and look at the other four.",
        ],
        explanation="b has the bare ring $A$, $C$, $D$, $E$. d is made of triangles, yet $A$, "
        "$B$, $C$, $D$ is a ring with no chord. e has no long ring, but its triangle has no "
        "bracket, so it is not graphical.",
    ),
    Exercise(
        "graph.closed_form",
        Number(1),
        data=datasets.titanic,
        reference=star_count,
        mistakes={
            Mistake(
                "separator_once",
                "The separator used only once",
                "Three cliques have two overlaps. Divide for each, even if they are the same.",
            ): lambda t: star_count(t) * t.margin("D")[0],
            Mistake(
                "separator_three_times",
                "One division too many",
                "This is a proportion, not a count. The first clique overlaps nothing before it.",
            ): lambda t: star_count(t) / t.margin("D")[0],
            Mistake(
                "total_for_separator",
                "The grand total for the separator",
                "These cliques overlap. Divide by the margin of the variable that they share.",
            ): lambda t: star_count(t) * (t.margin("D")[0] / t.sum()) ** 2,
            m.OBSERVED_FOR_FITTED: lambda t: t[CELL],
            m.OTHER_MODEL: lambda t: models.closed_form(t, "[A][B][C][D]")[CELL],
        },
        hints=[
            "Add the cliques one at a time. What does each share with those before it?",
            'The first margin that you need is `titanic.margin("A", "D")[2, 0]`.',
        ],
        explanation=r"The separator is $D$, twice: $\hat m = n_{i++l}\,n_{+j+l}\,n_{++kl} / "
        r"n_{+++l}^2$. Take those in third class who died, and multiply by the share of males and "
        "the share of adults among all who died. The observed count is 387: having a formula "
        "does not make a model fit.",
    ),
    Exercise(
        "graph.from_data",
        Groups(datasets.lecture_survey().variables),
        data=datasets.lecture_survey,
        reference=needed_edges,
        mistakes={
            Mistake(
                "pairs_tested_alone",
                "Every pair looks associated",
                "Two-way tables also pick up association that passes through other variables. "
                "Test each pair given the other two.",
            ): pairs_associated,
            Mistake(
                "spare_edges_listed",
                "The edges that can go",
                "A small p-value says that the model without the edge fits badly, so the edge "
                "stays.",
            ): lambda t: sorted(set(PAIRS) - set(needed_edges(t))),
            Mistake(
                "diary_tested",
                "The diary's graph",
                "These are the edges for `mornings`. Fit the models to `students`.",
            ): lambda t: needed_edges(datasets.bus_mornings()),
            GROUPS_FOR_EDGES: lambda t: Model(needed_edges(t)).cliques,
        },
        hints=[
            "Copy the loop above, with `students` in place of `mornings`.",
            "Keep an edge when the model without it has a p-value below 0.05.",
        ],
        explanation="The cliques make the decomposable model $[AB][BCD]$. Students with evening "
        "jobs do doze off more often, but sleep separates the two: among those who slept "
        "equally well, the job tells you nothing more.",
    ),
    Exercise(
        "graph.hidden_edge",
        Choice(),
        reference="d",
        mistakes={
            Mistake(
                "holding_only_weakens",
                "Holding fixed taken only to weaken",
                "Remember chapter 6's school. What did holding admission fixed do to the talents?",
            ): "a",
            Mistake(
                "edge_as_marginal",
                "An edge read with nothing given",
                "An edge is an association given all the other variables.",
            ): "b",
            Mistake(
                "size_makes_edges",
                "A large sample taken to make edges",
                "A large sample finds weak associations, but only those that are there.",
            ): "c",
        },
        hints=[
            "Which variables does the pairwise rule hold fixed?",
            "Both the place and the belt influence injury. What did chapter 6 call such a "
            "variable?",
        ],
        explanation="Marginal independence does not imply conditional independence. Injury is a "
        "collider, since both place and belt influence it, and holding it fixed can tie them "
        "together. An edge need not be a cause.",
    ),
    Exercise(
        "graph.case",
        Number(2),
        data=datasets.housing,
        reference=lambda t: g2_of_graph(t, needed_edges(t)),
        mistakes={
            Mistake(
                "pairs_tested_alone",
                "Each pair tested alone",
                "Two-way tables also pick up association that passes through other variables. "
                "Test each pair given the other two.",
            ): lambda t: g2_of_graph(t, pairs_associated(t)),
            Mistake(
                "spare_edges_listed",
                "The edges that can go",
                "A small p-value says that the model without the edge fits badly, so the edge "
                "stays.",
            ): lambda t: g2_of_graph(t, sorted(set(PAIRS) - set(needed_edges(t)))),
            m.PEARSON_FOR_G2: lambda t: models.loglinear(t, needed_edges(t)).pearson,
        },
        hints=[
            "There are six tests to make, and then one more model to fit.",
            "The brackets of that model are the cliques of the edges that stay.",
        ],
        explanation="The edges $AB$, $AD$ and $CD$ stay, and their model fails: G² = 89.25 on 50 "
        "df, p = 0.0005. Three edges that could each be spared cannot all go. Chapter 9 compares "
        "whole models instead.",
    ),
]

RETIRED = [
    Exercise(
        "graph.edges",
        Groups("ABCDE"),
        data=lambda: Model("[ABC][CD][DE]"),
        reference=lambda model: model.edges,
        mistakes={
            GROUPS_FOR_EDGES: str,
            Mistake(
                "neighbouring_letters_only",
                "Only neighbouring letters joined",
                "Every two letters in a bracket are joined, whether or not they stand side by "
                "side.",
            ): "AB BC CD DE",
            Mistake(
                "large_bracket_skipped",
                "The large bracket skipped",
                "A three-way term brings its two-way terms with it, and each of those is an edge.",
            ): "CD DE",
        },
        hints=[
            "Take one bracket at a time, and write down every pair of letters in it.",
            "A bracket of three letters holds three pairs.",
        ],
        explanation="$[ABC]$ gives a triangle, and the other two brackets hang a tail on it. "
        r"Because the model is hierarchical, an edge is there exactly when its two-way $\lambda$ "
        "is in the model.",
    ),
    Exercise(
        "graph.separator",
        Subset("ABCDEF"),
        data=lambda: Model("[ABC][AD][BE][CE][DF][EF]"),
        reference=smallest_separator,
        mistakes={
            Mistake(
                "shortest_path_only",
                "Only the shortest path blocked",
                "Longer paths carry association too. Try leaving A by another edge.",
            ): "D",
            Mistake(
                "shortest_path_open",
                "The shortest path is still open",
                "This blocks the long ways round, but F is only two edges from A.",
            ): "E",
            Mistake(
                "neighbours_of_a",
                "It separates, but is not the smallest",
                "These are all the neighbours of A. Two of its paths meet further on.",
            ): "BCD",
            Mistake(
                "all_the_rest",
                "All the other variables",
                "That always works, by the pairwise rule, but fewer will do here.",
            ): "BCDE",
        },
        hints=[
            "Write out the paths from $A$ to $F$. Your set needs a node from each of them.",
            "Try working backwards from $F$.",
        ],
        explanation="Every path enters $F$ from $D$ or from $E$, and neither alone blocks them "
        "all. So to predict $F$ you need only record its neighbours: given those, the other "
        "variables add nothing.",
    ),
    Exercise(
        "graph.in_words",
        Choice(),
        reference="d",
        mistakes={
            Mistake(
                "no_edge_as_marginal",
                "A missing edge read with nothing given",
                "Over all the mornings nothing is held fixed, so the path through B is open.",
            ): "a",
            Mistake(
                "edge_as_arrow",
                "An edge read as an arrow",
                "Edges have no direction. The chain written backwards is the same model.",
            ): "b",
            Mistake(
                "held_off_the_path",
                "The variable held is not on the path",
                "This holds D, which does not lie between A and C.",
            ): "c",
        },
        hints=[
            r"Write each statement as $X \perp Y \mid S$, if you can.",
            'The words "among the mornings with" tell you what is held fixed.',
        ],
        explanation=r"$B$ separates $A$ from $C$, so $A \perp C \mid B$. That rain causes jams "
        "is something that you know about the world; the table could not have told you.",
    ),
    Exercise(
        "graph.summed_over",
        Groups("ABCDE"),
        data=lambda: Model("[AB][BC][BD][DE]"),
        reference=edges_without_b,
        mistakes={
            Mistake(
                "held_for_summed",
                "Held fixed in place of summed over",
                "This is the graph within one level of B. Summing over B joins its neighbours.",
            ): "DE",
            Mistake(
                "neighbours_in_a_row",
                "Not all the neighbours joined",
                "Every two neighbours of B were linked through it, so every two need an edge.",
            ): "AC CD DE",
            Mistake(
                "old_edge_lost",
                "An old edge lost",
                "The new edges are right. Edges that never touched B stay as they were.",
            ): "AC AD CD",
            Mistake(
                "everything_joined",
                "More than the neighbours joined",
                "E was no neighbour of B, and one node still separates it from the rest.",
            ): "AC AD AE CD CE DE",
            GROUPS_FOR_EDGES: "ACD DE",
        },
        hints=[
            "Which nodes have an edge to $B$?",
            "Join each pair of those, and keep any edge that does not touch $B$.",
        ],
        explanation="$A$, $C$ and $D$ all depend on $B$, so without it they form a triangle. "
        "$D$ still separates $E$ from the others. One unrecorded variable can make a simple "
        "structure look tangled.",
    ),
    Exercise(
        "graph.from_theory",
        Brackets("ABCD"),
        reference=lambda: lacking("AD", "BD"),
        mistakes={
            Mistake(
                "edges_as_brackets",
                "A bracket for each edge",
                "The graph is right, but this also forbids a three-way term, which the theory "
                "does not. Use the cliques.",
            ): lambda: Model(lacking("AD", "BD").edges),
            Mistake(
                "second_claim_unused",
                "The second claim is not used",
                "B and D still share a bracket.",
            ): lambda: lacking("AD"),
            Mistake(
                "first_claim_unused",
                "The first claim is not used",
                "A and D still share a bracket.",
            ): lambda: lacking("BD"),
            Mistake(
                "d_cut_off",
                "D cut off altogether",
                "Each claim removes one edge, and neither is about C and D.",
            ): lambda: lacking("AD", "BD", "CD"),
            Mistake(
                "extra_edge_removed",
                "One edge too many removed",
                "The theory does not say that A and B are independent given the rest.",
            ): lambda: lacking("AD", "BD", "AB"),
        },
        hints=[
            "Start with all six edges. By the pairwise rule, each claim removes one.",
            "Find the cliques of what is left, and put each in a bracket.",
        ],
        explanation="Removing $AD$ and $BD$ leaves a triangle with a tail. The graph then shows "
        r"more than the theory said aloud: $C$ alone separates, so $(A, B) \perp D \mid C$.",
    ),
]

DRILLS = [counts.closed_form, counts.df]
