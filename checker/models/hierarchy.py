"""A hierarchical log-linear model: its terms, its size and its graph."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import prod
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

from checker.i18n import tr
from checker.models.formulas import parse_model
from checker.models.notation import Term, format_term, parse_term, subterms

if TYPE_CHECKING:
    import networkx


@dataclass(frozen=True, init=False, repr=False)
class Model:
    """A model in bracket notation. `[BA][C]`, `[ab][c]` and `[AB][A][C]` all equal `[AB][C]`.

    With `variables`, their names work as well as the letters: `[foot grade][kanji grade]`.
    So do other books' notations, such as `(AC, BC)`, and R's, such as `A*C + B*C`.
    """

    generators: tuple[Term, ...]
    variables: tuple[str, ...] = field(compare=False)

    def __init__(
        self, model: "str | Model | Iterable[Any]", variables: Sequence[str] | None = None
    ) -> None:
        names = tuple(ascii_uppercase if variables is None else variables)
        if isinstance(model, Model):
            names = model.variables if variables is None else names
            # Names are followed, unless the new variables have none.
            unnamed = set(names) <= set(ascii_uppercase) and not set(model._nodes) <= set(names)
            model = str(model) if unnamed else [model._names(term) for term in model.generators]
        terms = parse_model(model, names)
        highest = {tuple(sorted(term)) for term in terms if not any(term < t for t in terms)}
        object.__setattr__(self, "generators", tuple(sorted(highest)))
        object.__setattr__(self, "variables", names)

    def __str__(self) -> str:
        return "".join(f"[{format_term(term, self.variables)}]" for term in self.generators)

    def __repr__(self) -> str:
        return f"Model({str(self)!r})"

    @property
    def terms(self) -> tuple[Term, ...]:
        """Every term that the generators imply, from the constant () upwards."""
        return subterms(*self.generators)

    def contains(self, other: "Model | str") -> bool:
        """Whether every term of `other` is in this model, so that `other` is nested in it."""
        named = isinstance(other, str) or set(other._nodes) <= set(self.variables)
        inner = Model(other, self.variables if named else None)
        return all(any(set(t) <= set(own) for own in self.generators) for t in inner.generators)

    def parameters(self, shape: Sequence[int]) -> int:
        """The number of free parameters on a table of this shape, the constant included."""
        if any(axis >= len(shape) for term in self.generators for axis in term):
            raise ValueError(
                tr(
                    "{model} names more variables than a table of shape {shape} has.",
                    model=self,
                    shape=tuple(shape),
                )
            )
        return sum(prod(shape[axis] - 1 for axis in term) for term in self.terms)

    def df(self, shape: Sequence[int]) -> int:
        """Cells minus parameters."""
        return prod(shape) - self.parameters(shape)

    def _names(self, term: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.variables[axis] for axis in term)

    @property
    def _nodes(self) -> tuple[str, ...]:
        return self._names(sorted({axis for term in self.generators for axis in term}))

    @property
    def edges(self) -> tuple[tuple[str, ...], ...]:
        """The pairs of variables that share a bracket."""
        pairs = {pair for term in self.generators for pair in combinations(term, 2)}
        return tuple(map(self._names, sorted(pairs)))

    def graph(self) -> "networkx.Graph":
        """A node for each variable in the model, and a line for each of `edges`."""
        import networkx

        graph = networkx.Graph()
        graph.add_nodes_from(self._nodes)
        graph.add_edges_from(self.edges)
        return graph

    @property
    def cliques(self) -> tuple[tuple[str, ...], ...]:
        """The largest sets of variables that are all joined to one another."""
        import networkx

        found = (sorted(map(self.variables.index, c)) for c in networkx.find_cliques(self.graph()))
        return tuple(map(self._names, sorted(found)))

    @property
    def is_graphical(self) -> bool:
        """Whether the graph tells the whole model: its cliques are the generators."""
        return self.cliques == tuple(self._names(term) for term in self.generators if term)

    @property
    def is_decomposable(self) -> bool:
        """Whether the fitted counts have a closed form: the model is graphical and chordal."""
        return self.separators() is not None

    def separators(self) -> list[Term] | None:
        """The margins that the closed form divides by, or None if there is no closed form."""
        left, found = [set(term) for term in self.generators], []
        while len(left) > 1:
            # Peel off a generator that meets all the others within a single one of them.
            for term in left:
                others = [other for other in left if other is not term]
                shared = term & set().union(*others)
                if any(shared <= other for other in others):
                    break
            else:
                return None
            left.remove(term)
            found.append(tuple(sorted(shared)))
        return found

    def separates(self, a: Any, b: Any, given: Any = "") -> bool:
        """Whether every path from the variables `a` to the variables `b` passes through `given`.

        If so, the model makes `a` and `b` independent given `given`.
        """
        import networkx

        sides = [set(self._names(parse_term(s, self.variables))) for s in (a, b, given)]
        first, second, removed = sides
        if not first or not second or any(x & y for x, y in combinations(sides, 2)):
            raise ValueError(
                tr("Separation needs a variable on each side, and no variable in two of the sets.")
            )
        if absent := (first | second | removed) - set(self._nodes):
            raise ValueError(tr("{variable} is not in {model}.", variable=min(absent), model=self))
        graph = self.graph()
        graph.remove_nodes_from(removed)
        return not any(p & first and p & second for p in networkx.connected_components(graph))


def hierarchical_models(variables: Sequence[str]) -> list[Model]:
    """Every hierarchical model that has all the main effects: 9 of 3 variables, 114 of 4."""
    terms = subterms(tuple(range(len(variables))))
    families = [[term for term in terms if len(term) < 2]]
    for term in terms[len(families[0]) :]:
        needed = set(combinations(term, len(term) - 1))
        families += [[*family, term] for family in families if needed <= set(family)]
    return [Model(family, variables) for family in families]
