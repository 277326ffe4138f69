"""Test whether the objects of each group of a table belong to one class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, cast

import numpy as np

from grpcls.core.errors import InputError, listed
from grpcls.core.protocols import HasDensity
from grpcls.core.readings import Readings
from grpcls.core.settings import Level, Positive, Range, as_mapping, build, build_from
from grpcls.core.table import Table
from grpcls.homogeneity import make_test
from grpcls.homogeneity.findings import tabulate
from grpcls.homogeneity.inquiry import Inquiry
from grpcls.homogeneity.labelling import Composition
from grpcls.homogeneity.posterior import Models
from grpcls.homogeneity.selection import Selection
from grpcls.homogeneity.splitting import Splitting
from grpcls.tables.layout import Layout, Source, items
from grpcls.tables.readings import read_readings

CHI_SQUARE_TESTS = ("auto", "concordance", "pearson")
MOST_PLOTTED = 6


@dataclass(frozen=True)
class _Numbers:
    alpha: Level
    prior: Level | None
    density: Positive | None
    select: Annotated[int, Range(least=1)] | None


def check_homogeneity(
    data: Source,
    *,
    test: str = "auto",
    options: Mapping[str, Any] | None = None,
    alpha: float | str = 0.05,
    log: bool = False,
    per_object: bool = False,
    details: bool = False,
    split: bool | Mapping[str, Any] = False,
    classes: str | Sequence[str] | None = None,
    shares: Mapping[str, Any] | None = None,
    counts: Mapping[str, Any] | None = None,
    select: int | str | None = None,
    target: str | None = None,
    models: str | Path | Mapping[str, Any] | None = None,
    prior: float | str | None = None,
    density: float | str | None = None,
    plot: str | Path | None = None,
    **reading: Any,
) -> Table:
    """Test each group of objects for homogeneity, and say which objects differ.

    Parameters
    ----------
    data : path or frame
        One row for each reading, with ``object``, numeric columns, and optionally ``round`` and
        ``group``. With no object column, each numeric column is an object.
    test : str
        ``auto``, ``concordance``, ``rank-sum``, ``pearson``, ``kolmogorov``, ``cramer-von-mises``
        or ``likelihood-ratio``. Only ``auto`` allows for correlation between successive rounds.
    options : mapping, optional
        Those of the test, such as ``{"on": "spread"}``.
    alpha : float
        The chance of declaring a homogeneous group mixed, over all its objects and features.
    log : bool
        Work on the logarithms of the readings.
    per_object : bool
        Return a row for each object, not for each group.
    details : bool
        Add Kendall's W and tau, Chuprov's T, and the test's own figures.
    split : bool or mapping
        Split mixed groups into clusters. A mapping holds the fields of
        :class:`~grpcls.homogeneity.splitting.Splitting`.
    classes, shares, counts : optional
        Label the clusters from the order of the classes' means, their expected shares of the
        objects, or their exact counts.
    select : int, optional
        Select this many objects of the ``target``: ``lowest``, ``highest`` or a class. With no
        target, the cluster whose size is nearest.
    models : path or mapping, optional
        ``classes`` and ``priors`` as a spec gives them. Adds the probability of homogeneity.
    prior : float, optional
        The prior probability of homogeneity, for ``models`` and ``density``.
    density : float, optional
        A bound on the density of the chi-square statistic in mixed groups, below its threshold.
        Adds the bounds on the type II error that follow.
    plot : path, optional
        Save a figure of the groups with the smallest p-values, as PNG, SVG or PDF.
    **reading
        The fields of :class:`~grpcls.tables.layout.Layout`.

    Returns
    -------
    Table
        ``group``, ``test``, ``statistic``, ``p_value`` and ``homogeneous``, then the other
        findings. A group that cannot be decided has a blank there, and a ``note`` that says why.

    Raises
    ------
    InputError
        If a setting or the table is faulty, or no group can be tested.
    """
    numbers = build(
        _Numbers, {"alpha": alpha, "prior": prior, "density": density, "select": select}
    )
    _check_combination(test, numbers, target, models)
    known = {"classes": items(classes), "shares": shares or {}, "counts": counts or {}}
    composition = build(Composition, known)
    splitting = build(Splitting, split if isinstance(split, Mapping) else {})
    chosen_test = make_test(test, options or {})
    table = read_readings(data, Layout(**reading))
    densities, notes = (None, ()) if models is None else _read_models(models, table)
    selection = None
    if numbers.select is not None:
        modelled = densities.names if densities else ()
        selection = Selection(numbers.select, target, composition, splitting, modelled)
    by_order = composition.names or (selection and not selection.is_modelled)
    if by_order and len(table.features) > 1:
        raise InputError(
            f"{table.source}: labelling and selecting go by the means of one feature. "
            f"Choose one of {listed(table.features)} with --features."
        )
    inquiry = Inquiry(
        name=test,
        test=chosen_test,
        alpha=numbers.alpha,
        log=log,
        details=details,
        per_object=per_object,
        density=numbers.density,
        prior=numbers.prior,
        splitting=splitting if split is not False or composition.names else None,
        composition=composition,
        selection=selection,
        models=densities,
    )
    p_values, found = np.empty(len(table.names)), []
    for findings in inquiry.answers(table, np.arange(len(table.names))):
        p_values[findings.batch.groups] = findings.of_groups["p_value"]
        found.append(findings.columns(per_object))
    result = tabulate(table, found, per_object)
    if np.isnan(p_values).all() and not (selection or densities or composition.counts):
        raise InputError(f"{table.source}: nothing can be tested. {' '.join(result.notes[:4])}")
    if plot is not None:
        from grpcls.report.readings_plot import plot_findings

        shown = np.sort(p_values.argsort(kind="stable")[:MOST_PLOTTED])
        plot_findings(table, inquiry, shown, plot, [data, models])
    return replace(result, notes=(*table.notes, *notes, *result.notes))


def _check_combination(test: str, numbers: _Numbers, target: str | None, models: object) -> None:
    if target is not None and numbers.select is None:
        raise InputError("how many objects has it? Add --select N.", "target")
    if numbers.prior is not None and models is None and numbers.density is None:
        raise InputError("only --models and --density use it. Add one, or remove it.", "prior")
    if numbers.density is not None and test not in CHI_SQUARE_TESTS:
        raise InputError(f"the bounds need one of the tests {listed(CHI_SQUARE_TESTS)}.", "density")


def _read_models(
    source: str | Path | Mapping[str, Any], table: Readings
) -> tuple[Models, tuple[str, ...]]:
    """Read the ``classes`` and ``priors`` of a spec, which must suit the table, and its notes."""
    from grpcls.distributions.modified import offers
    from grpcls.runner.loader import Document, read_document
    from grpcls.studies.design import Design

    given = (
        Document(source, "models") if isinstance(source, Mapping) else read_document(Path(source))
    )
    with given.locating():
        keys = {key: value for key, value in as_mapping(given.tree).items() if key != "train_size"}
        problem = build_from(Design, keys | {"group_size": 1}).problem
        assert problem.truth is not None
        if problem.alphabet or len(problem.features) != len(table.features):
            raise InputError(
                f"each must give the {len(table.features)} numbers of a reading, "
                f"{listed(table.features)}. Mend them, or choose columns with --features.",
                "classes",
            )
        for name, law in zip(problem.classes, problem.truth.groups, strict=True):
            if not offers(law, HasDensity):
                message = "its density is not known. Use another distribution."
                raise InputError(message, "classes", name)
    laws = cast(tuple[HasDensity, ...], problem.truth.groups)
    return Models(problem.classes, laws, problem.priors), given.notes
