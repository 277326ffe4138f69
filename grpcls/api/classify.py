"""Name the class of each unlabelled group of a table."""

from collections.abc import Mapping
from itertools import compress
from typing import Any

import numpy as np

from grpcls.core.table import Table
from grpcls.groups.method import AUTO, Method, judge
from grpcls.groups.training import Priors, Training, select
from grpcls.tables.dataset import read_dataset
from grpcls.tables.layout import Layout, Source


def classify(
    data: Source,
    *,
    train: Source | None = None,
    rule: Any = AUTO,
    options: Mapping[str, Any] | None = None,
    priors: Priors = None,
    min_probability: float = 0.0,
    **reading: Any,
) -> Table:
    """Name the class of each unlabelled group."""
    method, layout = Method(rule, options or {}, priors), Layout(**reading)
    states = method.traits.reads == "states"
    if train is None:
        known = table = read_dataset(data, layout, states=states)
        asked = np.array([label is None for label in table.labels])
    else:
        known = read_dataset(train, layout, "train", states=states)
        table = read_dataset(data, layout, "classify", states=states, like=known.features)
        asked = np.ones(len(table.names), dtype=bool)
    groups = select(table.groups, asked)
    verdicts = judge(method.train(Training.of(known)), groups, table.features)
    return verdicts.table(list(compress(table.names, asked)), groups.sizes, min_probability)
