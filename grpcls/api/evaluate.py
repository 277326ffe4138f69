"""Measure how well rules classify a table's own groups, by cross-validation."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_SIZE
from grpcls.core.settings import Range, convert_at, is_list, settings_of
from grpcls.groups.evaluation import FOLDS, Evaluation, assess, default_methods
from grpcls.groups.method import AUTO, Method
from grpcls.groups.training import Priors
from grpcls.report.evaluation import FILES, write_evaluation
from grpcls.report.files import Folder
from grpcls.rules import RULES
from grpcls.tables.dataset import read_dataset
from grpcls.tables.layout import Layout, Source, items


def evaluate(
    data: Source,
    *,
    rule: Any = None,
    options: Mapping[str, Any] | None = None,
    priors: Priors = None,
    folds: int = FOLDS,
    sizes: Any = None,
    seed: int = 0,
    out: str | Path | None = None,
    **reading: Any,
) -> Evaluation:
    """Cross-validate by group: each labelled group is classified by a rule that never saw it.

    Parameters
    ----------
    data : path, or pandas or Polars frame
    rule : a rule, or a list of them, optional
        By default ``auto``, beside the plain rules that suit the table.
    options : mapping, optional
        Each goes to those of the rules that have it.
    priors, **reading
        As for :func:`grpcls.classify`.
    folds : int
        At most one for each group.
    sizes : list of int, optional
        The sizes to which held-out groups are cut, to show the error against group size. By
        default 1, 2, 3, 5, 10, ... up to the median size. ``[]`` or ``"none"`` skips this.
    seed : int
        Decides the folds and the cuts.
    out : path, optional
        A folder for the tables, the plots and ``report.html``.

    Returns
    -------
    Evaluation
        A table with one row per rule, which also has ``confusion``, ``by_size`` and ``groups``.

    Examples
    --------
    >>> grpcls.evaluate("lots.csv", rule=["auto", "normal-bayes"])["accuracy"]  # doctest: +SKIP
    """
    folds = convert_at("--folds", folds, Annotated[int, Range(2)])
    seed = convert_at("--seed", seed, Annotated[int, Range(0)])
    if sizes is not None:
        typed = [] if isinstance(sizes, str) and sizes == "none" else items(sizes)
        sizes = [convert_at("--sizes", size, Annotated[int, Range(1, MAX_SIZE)]) for size in typed]
    rules = items(rule) if isinstance(rule, str | None) else rule if is_list(rule) else [rule]
    methods = _methods(rules, options or {}, priors)
    folder = None if out is None else Folder(out, [data])
    if folder:
        folder.check(FILES)
    states = any(method.reads_states for method in methods)
    table = read_dataset(data, Layout(**reading), "train", states=states)
    evaluation = assess(methods or default_methods(table, priors), table, folds, sizes, seed)
    if folder:
        write_evaluation(evaluation, folder)
    return evaluation


def _methods(rules: Sequence[Any], options: Mapping[str, Any], priors: Priors) -> list[Method]:
    """Give each rule the options that it has, and any that no rule has, to be refused."""
    if options and not rules:
        raise InputError("options belong to a rule. Name one with --rule.")
    keys = [_keys(rule) for rule in rules]
    stray = options.keys() - set().union(*keys)
    return [
        Method(rule, {key: options[key] for key in options if key in own | stray}, priors)
        for rule, own in zip(rules, keys, strict=True)
    ]


def _keys(rule: Any) -> set[str]:
    kind = RULES.find(rule) if isinstance(rule, str) and rule != AUTO else rule
    return set(settings_of(kind)) if isinstance(kind, type) else set()
