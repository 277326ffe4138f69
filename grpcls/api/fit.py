"""Learn from a table's labelled groups, to classify others later."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from grpcls.core.errors import InputError
from grpcls.groups.method import AUTO, Method
from grpcls.groups.model import Model
from grpcls.groups.training import Priors, Training
from grpcls.report.files import check_target, write_file
from grpcls.tables.dataset import read_dataset
from grpcls.tables.layout import Layout, Source


def fit(
    data: Source,
    output: str | Path | None = None,
    *,
    rule: Any = AUTO,
    options: Mapping[str, Any] | None = None,
    priors: Priors = None,
    **reading: Any,
) -> Model:
    """Train a model on the labelled groups of a table, and save it if ``output`` is given.

    The other parameters are those of :func:`grpcls.classify`, which takes the result or the file
    as its ``model`` and then answers as if it had been trained afresh.

    Examples
    --------
    >>> model = grpcls.fit("known.csv", "lots.model")  # doctest: +SKIP
    >>> grpcls.classify("new.csv", model=model)["predicted"]  # doctest: +SKIP
    """
    method = Method(rule, options or {}, priors)
    if not method.traits.trains:
        raise InputError(f"{method.name} learns nothing. Use classify --rule {method.name}.")
    if output is not None:
        check_target(output, [data])
    table = read_dataset(data, Layout(**reading), "train", states=method.reads_states)
    model = replace(Model.train(method, Training.of(table), reading), notes=table.notes)
    if output is not None:
        write_file(output, model.to_bytes())
    return model
