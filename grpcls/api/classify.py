"""Name the class of each unlabelled group of a table."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grpcls.core.dataset import Dataset
from grpcls.core.errors import InputError
from grpcls.core.table import Table
from grpcls.groups.method import AUTO, Method, judge
from grpcls.groups.training import Priors, Training
from grpcls.groups.verdicts import Classifier
from grpcls.tables.dataset import read_dataset
from grpcls.tables.layout import Layout, Source

if TYPE_CHECKING:
    from grpcls.groups.model import Model


def classify(
    data: Source,
    *,
    train: Source | None = None,
    model: "str | Path | Model | None" = None,
    rule: Any = None,
    options: Mapping[str, Any] | None = None,
    priors: Priors = None,
    min_probability: float = 0.0,
    **reading: Any,
) -> Table:
    """Name the class of each unlabelled group.

    Parameters
    ----------
    data : path, or pandas or Polars frame
        One row per observation. Its labelled groups train, unless ``train`` or ``model`` is
        given; then all its groups are classified.
    train : path or frame, optional
        The table to learn from.
    model : path or Model, optional
        What :func:`grpcls.fit` saved or returned. Columns are matched by name.
    rule : str, class or rule object, default "auto"
    options : mapping, optional
        The rule's options, such as ``{"covariance": "common"}``.
    priors : "equal" or mapping, optional
        By default, the classes' shares of the training groups.
    min_probability : float
        A group whose best class is less probable than this is flagged ``unsure``.
    **reading
        Which column is what, and how the file is written: ``group``, ``label``, ``features``,
        ``order`` and the other fields of :class:`grpcls.tables.layout.Layout`.

    Returns
    -------
    Table
        ``group``, ``size``, ``predicted``; ``probability`` and ``p_LABEL`` if the rule has them;
        and ``flag``. If every group is labelled, the result of :func:`grpcls.evaluate` instead.

    Examples
    --------
    >>> grpcls.classify("lots.csv", group="lot").to_pandas()  # doctest: +SKIP
    """
    if model is not None:
        settled = {
            "--train": train,
            "--rule": rule,
            "--option": options or None,
            "--priors": priors,
        }
        for name in (name for name, value in settled.items() if value is not None):
            raise InputError(f"a model is already trained. Remove {name}, or give it to fit.")
        return _by_model(data, model, min_probability, reading)
    method, layout = Method(rule or AUTO, options or {}, priors), Layout(**reading)
    threshold = method.checked_threshold(min_probability)
    if train is not None:
        known = read_dataset(train, layout, "train", states=method.reads_states)
        table = read_dataset(data, layout, "classify", like=known.features)
        # The table's features are the same, with any new levels after the known ones.
        classifier = method.train(Training.of(replace(known, features=table.features)))
        return _answers(classifier, table, threshold, known.notes)
    table = read_dataset(data, layout, states=method.reads_states)
    if table.labelled.all():
        return _evaluated(method, table)
    return _answers(method.train(Training.of(table)), table.unlabelled(), threshold)


def _by_model(
    data: Source, given: "str | Path | Model", min_probability: float, reading: Mapping[str, Any]
) -> Table:
    from grpcls.groups.model import Model

    model = given if isinstance(given, Model) else Model.open(given)
    threshold = model.method.checked_threshold(min_probability)
    typed = {key: value for key, value in reading.items() if value is not None}
    layout = Layout(**{**model.reading, **typed})
    try:
        table = read_dataset(data, layout, "classify", like=model.classifier.features)
    except InputError as error:
        if kept := [f"--{key.replace('_', '-')}" for key in model.reading if key not in typed]:
            error.message += (
                f" The model remembers its {', '.join(kept)}; give another to change it."
            )
        raise
    return _answers(model.classifier, table, threshold, model.notes)


def _answers(
    classifier: Classifier, table: Dataset, threshold: float, notes: tuple[str, ...] = ()
) -> Table:
    verdicts = judge(classifier, table.groups, table.features)
    answers = verdicts.table(table.names.to_numpy(), table.groups.sizes, threshold)
    return replace(answers, notes=(*notes, *table.notes, *answers.notes))


def _evaluated(method: Method, table: Dataset) -> Table:
    from grpcls.groups.evaluation import assess, default_methods

    notice = f"{table.source}: every group has a label, so there is none to classify."
    try:
        methods = default_methods(table, method.priors) if method.rule == AUTO else [method]
        evaluation = assess(methods, table)
    except InputError as error:
        raise InputError(
            f"{notice} Leave some labels empty. Nor can it be evaluated: {error}"
        ) from None
    notice += " It was cross-validated instead, as by grpcls evaluate."
    return replace(evaluation, notes=(notice, *evaluation.notes))
