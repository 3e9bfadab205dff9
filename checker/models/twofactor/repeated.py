"""The two-factor posterior for people in general, from people who were measured more than once."""

from functools import cached_property
from itertools import islice
from math import prod
from typing import Any, NoReturn

import numpy as np

from checker.i18n import title, tr
from checker.models.convergence import unmixed_note
from checker.models.draws import MAX_VALUES, check_size, read_only, whole_number
from checker.models.twofactor.cells import CellSummary
from checker.models.twofactor.people import People
from checker.models.twofactor.posterior import TwoFactorPosterior
from checker.models.twofactor.repeated_gibbs import Turn, turns


def usual_lengths(people: People, draws: int | None) -> tuple[int, int, int]:
    """The default draws, chains and burn-in. Side by side, many short chains cost the least."""
    room = MAX_VALUES // max(people.trials.shape[1] ** 2, prod(people.shape))
    draws = (
        int(np.clip(room // 100, 100, 1000)) if draws is None else whole_number("draws", draws, 4)
    )
    return draws, int(np.clip(room // draws, 2, min(50, draws))), 200


def sample_people(
    cells: CellSummary, people: People, draws: int, chains: int, burn_in: int, seed: Any
) -> "RepeatedPosterior":
    width = people.trials.shape[1]
    check_size(chains * draws, max(width**2, cells.n.size))
    kept = islice(turns(people, chains, np.random.default_rng(seed)), burn_in, burn_in + draws)
    stacked = (np.stack(part, axis=1) for part in zip(*kept, strict=True))
    every = Turn(*(part.reshape(-1, *part.shape[2:]) for part in stacked))
    return RepeatedPosterior(cells, people, every, chains)


class RepeatedPosterior(TwoFactorPosterior):
    """A `TwoFactorPosterior` that also knows how much people differ.

    `sigma_subject` is the SD of people's own levels. `covariance` (T, W, W) is that of one person's
    measurements in the W cells that vary within people, row by row.
    """

    def __init__(self, cells: CellSummary, people: People, draws: Turn, chains: int) -> None:
        self._groups, self._places = people.places()
        super().__init__(
            cells, draws.means[:, self._groups, self._places], draws.sigma_e, chains, 0
        )
        self.people = len(people.group)
        self.within = tuple(
            v for v, own in zip(cells.n.variables, people.within, strict=True) if own
        )
        self.sigma_subject = read_only(draws.sigma_subject)
        self.covariance = read_only(draws.covariance)

    @cached_property
    def sigma_total(self) -> np.ndarray:
        """(T,): the SD of one measurement of a person picked at random, pooled over the cells."""
        return read_only(np.sqrt(self.covariance.diagonal(axis1=1, axis2=2).mean(axis=1)))

    @property
    def spread(self) -> np.ndarray:
        return self.sigma_total

    def parameters(self) -> dict[str, np.ndarray]:
        spreads = {"sigma_subject": self.sigma_subject, "sigma_total": self.sigma_total}
        return super().parameters() | spreads

    def predict(self, seed: Any = None) -> np.ndarray:
        """(T, J, K): for each draw, a new person in each group, measured once in every cell."""
        rng = np.random.default_rng(seed).spawn(1)[0]
        z = rng.standard_normal(
            (len(self.covariance), self._groups.max() + 1, self._places.max() + 1)
        )
        errors = z @ np.linalg.cholesky(self.covariance).mT
        return self.cell_means + errors[:, self._groups, self._places]

    def exact(self, ignore_bounds: bool = False) -> NoReturn:
        raise ValueError(
            tr("The closed form is for independent rows. With subject=, use the draws.")
        )

    def _yardstick(self, first: Any, second: Any, same_person: bool) -> tuple[np.ndarray, str]:
        one, other = self.cells.position(*first), self.cells.position(*second)
        i, j = self._places[one], self._places[other]
        variance = (self.covariance[:, i, i] + self.covariance[:, j, j]) / 2
        if not same_person:
            return np.sqrt(variance), tr(
                "The measures compare two different people, against the SD of single measurements "
                "in these two cells. For one person in both cells, add same_person=True."
            )
        if self._groups[one] != self._groups[other] or i == j:
            raise ValueError(tr("same_person needs two cells that one person can be in."))
        return np.sqrt(variance - self.covariance[:, i, j]), tr(
            "The measures compare one person in both cells, against the SD of such a difference "
            "divided by √2."
        )

    def _sizes_note(self) -> str:
        return tr("η² and δ are measured against sigma_total, which includes how people differ.")

    @cached_property
    def _warning(self) -> str:
        return unmixed_note(self.cell_means, self.chains)

    def _note(self) -> str:
        design = tr(
            "{people} people. Within people: {factors}.",
            people=self.people,
            factors=", ".join(map(title, self.within)) or tr("neither factor"),
        )
        return f"{design} {self._warning}".strip()
