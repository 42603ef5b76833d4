"""Draws correlated, realistic-looking columns, and an outcome with a planted cause."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from fsdash.arrays import Floats, Mask


class Simulator:
    """Columns are correlated through hidden traits, such as frailty, named in each call."""

    def __init__(self, rows: int, seed: int) -> None:
        self.rows = rows
        self.rng = np.random.default_rng(seed)
        self.frame = pd.DataFrame(index=range(rows))
        self._traits: dict[str, Floats] = {}

    def latent(self, **loadings: float) -> Floats:
        """A standard normal whose correlation with each trait is its loading."""
        value = np.sqrt(1 - sum(w**2 for w in loadings.values())) * self.rng.normal(size=self.rows)
        for trait, weight in loadings.items():
            if trait not in self._traits:
                self._traits[trait] = self.rng.normal(size=self.rows)
            value += weight * self._traits[trait]
        return value

    def normal(
        self,
        name: str,
        mean: float,
        sd: float,
        digits: int = 0,
        within: tuple[float, float] | None = None,
        **loadings: float,
    ) -> Floats:
        """Adds the column, and returns it in standard deviations."""
        low, high = within or (mean - 3 * sd, mean + 3 * sd)
        values = np.clip(mean + sd * self.latent(**loadings), low, high).round(digits)
        self.frame[name] = values
        return (values - mean) / sd

    def skewed(
        self, name: str, median: float, log_sd: float, digits: int = 0, **loadings: float
    ) -> Floats:
        """Adds a log-normal column, and returns it in standard deviations of its logarithm."""
        z = np.clip(self.latent(**loadings), -3, 3)
        self.frame[name] = (median * np.exp(log_sd * z)).round(digits)
        return z

    def flag(self, name: str, share: float, **loadings: float) -> Mask:
        present = self.latent(**loadings) > ndtri(1 - share)
        self.frame[name] = np.where(present, "yes", "no")
        return present

    def category(self, name: str, shares: dict[str, float], **loadings: float) -> Floats:
        edges = ndtri(np.cumsum(list(shares.values()))[:-1])
        levels = np.array(list(shares))[np.searchsorted(edges, self.latent(**loadings))]
        self.frame[name] = levels
        return levels

    def outcome(self, name: str, log_odds: Floats, events: int) -> None:
        """A logistic model, with the intercept that gives exactly this many events."""
        liability = log_odds + self.rng.logistic(size=self.rows)
        self.frame[name] = np.where(liability >= np.sort(liability)[-events], "yes", "no")

    def survival(
        self,
        time_name: str,
        event_name: str,
        log_hazard: Floats,
        median: float,
        shape: float,
        follow_up: tuple[float, float],
    ) -> None:
        """Weibull proportional hazards, censored at a time drawn evenly from `follow_up`."""
        hazard = np.log(2) * np.exp(log_hazard - log_hazard.mean())
        life = median * (self.rng.exponential(size=self.rows) / hazard) ** (1 / shape)
        watched = self.rng.uniform(*follow_up, self.rows)
        self.frame[time_name] = np.ceil(10 * np.minimum(life, watched)) / 10
        self.frame[event_name] = np.where(life <= watched, "yes", "no")

    def lose(self, shares: dict[str, float]) -> None:
        """Blank out values completely at random."""
        for name, share in shares.items():
            self.frame[name] = self.frame[name].mask(self.rng.random(self.rows) < share)
