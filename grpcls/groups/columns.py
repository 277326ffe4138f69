"""Lining a table's columns up with those that a classifier learned from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.dataset import Feature
from grpcls.core.errors import listed
from grpcls.core.ragged import Groups, Summaries
from grpcls.groups.training import Training


def with_seen_levels(training: Training) -> Training:
    """Forget the values of text columns that only groups outside ``training`` have."""
    if isinstance(training.groups, Summaries):
        return training
    features = list(training.features)
    for index, feature in enumerate(training.features):
        if feature.levels is not None:
            seen = _codes_in(training.groups.rows[:, index])
            features[index] = Feature(feature.name, tuple(feature.levels[code] for code in seen))
    groups, _ = line_up(training.groups, training.features, features)
    return replace(training, features=tuple(features), groups=groups)


def line_up(
    groups: Groups | Summaries, given: Sequence[Feature], wanted: Sequence[Feature]
) -> tuple[Groups | Summaries, list[str]]:
    """Express groups in the ``wanted`` columns and levels, with notes on values that are new."""
    if tuple(given) == tuple(wanted):
        return groups, []
    places = {feature.name: index for index, feature in enumerate(given)}
    order = np.array([places[feature.name] for feature in wanted])
    if isinstance(groups, Summaries):
        scatters = groups.scatters[:, order[:, None], order]
        return Summaries(groups.sizes, groups.means[:, order], scatters), []
    rows, notes = groups.rows.take(order, axis=1), []
    for index, feature in enumerate(wanted):
        if (levels := given[order[index]].levels) != feature.levels:
            rows[:, index], new = _recode(rows[:, index], levels or (), feature.levels or ())
            if new:
                notes.append(
                    f'Column "{feature.name}": {listed(new)} never occurred in training, '
                    "and counted as missing."
                )
    return Groups(rows, groups.sizes), notes


def _codes_in(column: Array) -> Array:
    return np.flatnonzero(np.bincount(column[~np.isnan(column)].astype(int)))


def _recode(column: Array, given: Sequence[str], wanted: Sequence[str]) -> tuple[Array, list[str]]:
    """Return a column as indices into the ``wanted`` levels, and its values that are not there."""
    codes = {level: code for code, level in enumerate(wanted)}
    recoded = np.array([*(codes.get(level, np.nan) for level in given), np.nan])
    new = [given[code] for code in _codes_in(column) if given[code] not in codes]
    return recoded[np.nan_to_num(column, nan=-1).astype(int)], new
