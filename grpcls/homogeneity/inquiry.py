"""The questions that are put to each group of a table, and their answers as columns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.limits import MAX_CLASSES
from grpcls.core.readings import Readings
from grpcls.homogeneity.association import associations
from grpcls.homogeneity.batches import Batch, batches
from grpcls.homogeneity.centres import logarithms, mean
from grpcls.homogeneity.clusters import describe_clusters
from grpcls.homogeneity.findings import Findings
from grpcls.homogeneity.labelling import Composition
from grpcls.homogeneity.pearson import Pearson
from grpcls.homogeneity.posterior import Models
from grpcls.homogeneity.protocols import Test, View
from grpcls.homogeneity.ranks import Ranks
from grpcls.homogeneity.selection import Selection
from grpcls.homogeneity.splitting import Partition, Splitting
from grpcls.homogeneity.verdict import Verdict, examine, obstacles, odd_objects, view_level
from grpcls.theory.contingency import miss_bounds


@dataclass(frozen=True, kw_only=True)
class Inquiry:
    """A test, and what else to find out. :func:`grpcls.check_homogeneity` explains the fields."""

    name: str
    test: Test
    alpha: float
    log: bool
    details: bool
    per_object: bool
    density: float | None
    prior: float | None
    splitting: Splitting | None
    composition: Composition
    selection: Selection | None
    models: Models | None

    def answers(self, table: Readings, chosen: Array) -> Iterator[Findings]:
        """Yield the findings for the ``chosen`` groups. None depends on the other groups."""
        names = np.array(table.object_names, dtype=object)
        log_weights = self.models.log_weights(table.objects) if self.models else None
        for batch in batches(table, chosen):
            if self.log:
                batch = batch._replace(readings=logarithms(batch.readings))
            found = self._test(batch, names[batch.objects], table.features)
            weights = None if log_weights is None else log_weights[batch.objects]
            if weights is not None:
                self._weigh(found, weights)
            if self.selection:
                self._select(found, self.selection, weights)
            yield found

    def _test(self, batch: Batch, names: Array, features: tuple[str, ...]) -> Findings:
        verdict = examine(self.test, batch.readings, self.alpha)
        notes, tested = obstacles(self.test, batch.readings, verdict, self.alpha)
        verdict = verdict._replace(p_value=np.where(tested, verdict.p_value, np.nan))
        mixed, decided = verdict.p_value <= self.alpha, notes == ""
        found = Findings(batch, names, Partition.whole(verdict.values), verdict.on, notes)
        found.add({"test": np.full(len(names), self.name)})
        found.add({"statistic": verdict.statistic, "p_value": verdict.p_value}, tested)
        found.add({"homogeneous": ~mixed}, decided)
        found.add({"method": verdict.method}, tested)
        if len(features) > 1:
            found.add({"feature": np.array(features, dtype=object)[verdict.feature]}, tested)
        found.add({"on": verdict.on}, mixed)
        if self.per_object:
            found.add(_profiles(batch.readings, verdict))
        found.mark("odd", odd_objects(self.test, batch.readings, verdict, self.alpha), decided)
        if self.splitting:
            self._split(found, self.splitting, verdict, decided)
        if self.details or self.density is not None:
            found.add(self._describe(verdict, len(features)), tested)
        return found

    def _describe(self, verdict: Verdict, features: int) -> dict[str, Array]:
        level = view_level(self.test, features, self.alpha)
        columns = dict(self.test.describe(verdict.values, level))
        if self.density is not None:
            bounds = miss_bounds(columns["freedom"], self.density, level, self.prior or 0.5)
            columns |= {f"most_{name}": bound for name, bound in bounds._asdict().items()}
        if self.details:
            pearson = self.test if isinstance(self.test, Pearson) else Pearson()
            columns = associations(verdict.values, pearson) | columns
        return columns

    def _split(self, found: Findings, how: Splitting, verdict: Verdict, decided: Array) -> None:
        """The two-stage procedure: only a group that the test declares mixed is split."""
        mixed, known = verdict.p_value <= self.alpha, self.composition
        if len(known.counts) > 1:  # then every group is mixed, whatever the test can show
            how = replace(how, clusters=len(known.counts))
            mixed = decided = np.isfinite(verdict.values).any(axis=-1).sum(axis=-1) > 1
        values = verdict.values
        if known.names:
            on, values, _ = self._first_view(found)
            found.on = np.full(len(values), on)
        most = len(known.names) or MAX_CLASSES
        found.partition = how.split(how.levelled(values), mixed, most)
        unresolved = mixed & (found.partition.counts < 2)
        found.note(unresolved, "mixed, not resolved into clusters")
        describe_clusters(found, known, decided & ~unresolved)

    def _first_view(self, found: Findings) -> View:
        """Return what orders the classes: the readings, unless only their spread is tested."""
        return self.test.views(found.batch.readings[..., 0])[0]

    def _weigh(self, found: Findings, log_weights: Array) -> None:
        assert self.models is not None
        names = np.array(self.models.names, dtype=object)
        possible = np.isfinite(log_weights.max(axis=-1)).all(axis=-1)
        found.note(~possible, "no class can give some object's readings")
        homogeneous, classes = self.models.posterior(log_weights, self.prior)
        found.add({"p_homogeneous": homogeneous}, possible & (log_weights.shape[1] > 1))
        likeliest = {"common_class": names[classes.argmax(axis=-1)], "p_common": classes.max(-1)}
        found.add(likeliest, np.isfinite(classes[:, 0]))
        found.add({"likeliest_class": names[log_weights.argmax(axis=-1)]}, possible)

    def _select(self, found: Findings, selection: Selection, log_weights: Array | None) -> None:
        if log_weights is not None and selection.is_modelled:
            chosen = selection.by_likelihood(log_weights)
        else:
            chosen = selection.by_score(self._first_view(found).values)
        clear = np.count_nonzero(chosen, axis=-1) > 0
        found.note(~clear, f"ambiguous: no one choice of {selection.count} fits best")
        found.mark("selected", chosen, clear)


def _profiles(readings: Array, verdict: Verdict) -> dict[str, Array]:
    """Describe each object in its group's most telling feature."""
    values = readings[np.arange(len(readings)), ..., verdict.feature]
    present = ~np.isnan(values)
    middles = (present * (present.sum(axis=1, keepdims=True) + 1)).sum(axis=-1)
    return {
        "readings": present.sum(axis=-1),
        "mean": mean(values, axis=-1)[..., 0],
        "rank_sum": (Ranks(verdict.values).sums + middles) / 2,
    }
