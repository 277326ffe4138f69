"""Every continuous distribution of ``scipy.stats``, under its own name and parameters."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError, inside, listed, unknown
from grpcls.core.settings import Positive, convert
from grpcls.distributions import DISTRIBUTIONS

FAMILIES = {
    name: family for name, family in vars(stats).items() if isinstance(family, stats.rv_continuous)
}


@dataclass(frozen=True)
class SciPyFamily:
    """Independent observations from the SciPy distribution called ``name``."""

    name: str
    parameters: Mapping[str, float]

    independent = True

    def sample(self, rng: Generator, trials: int, size: int) -> Array:
        return self._call("rvs", size=(trials, size, 1), random_state=rng)

    def log_density(self, rows: Array) -> Array:
        return np.asarray(self._call("logpdf", rows[..., 0]).sum(axis=-1))

    def cdf(self, x: Array) -> Array:
        return self._call("cdf", x)

    def quantile(self, p: Array) -> Array:
        return self._call("ppf", p)

    def mean_and_variance(self) -> tuple[float, float]:
        mean, variance = self._call("stats", moments="mv")
        return float(mean), float(variance)

    def _call(self, method: str, *arguments: Any, **options: Any) -> Array:
        function = getattr(FAMILIES[self.name], method)
        with np.errstate(all="ignore"):  # SciPy overflows harmlessly in the far tails
            return np.asarray(function(*arguments, **self.parameters, **options))


def scipy_family(name: str, keys: Mapping[str, Any], shift: float) -> SciPyFamily:
    """Build a SciPy distribution from a spec's keys: its shapes, ``loc`` and ``scale``."""
    if name not in FAMILIES:
        with inside("distribution"):
            if isinstance(getattr(stats, name, None), stats.rv_discrete):
                raise InputError(f'"{name}" is discrete. Use a continuous SciPy distribution.')
            raise unknown("distribution", name, [*DISTRIBUTIONS.homes, *FAMILIES])
    shapes = (FAMILIES[name].shapes or "").replace(",", " ").split()
    parameters = {"loc": 0.0, "scale": 1.0}
    for key, value in keys.items():
        with inside(key):
            if key not in (*shapes, "loc", "scale"):
                raise unknown(f'key of "{name}"', key, [*shapes, "loc", "scale", "shift"])
            parameters[key] = convert(value, Positive if key == "scale" else float)
    if missing := [shape for shape in shapes if shape not in parameters]:
        raise InputError(f'"{name}" needs {listed(missing)}. See scipy.stats.{name}.')
    parameters["loc"] += shift
    if np.isnan(FAMILIES[name].support(**parameters)).any():
        given = ", ".join(f"{shape} = {parameters[shape]:g}" for shape in shapes)
        raise InputError(
            f'"{name}" is undefined for {given}. See scipy.stats.{name} for its range.'
        )
    return SciPyFamily(name, dict(sorted(parameters.items())))
