"""The columns that say how groups split, and which classes their clusters are."""

from functools import cache

import numpy as np

from grpcls.core.arrays import Array
from grpcls.homogeneity.findings import Findings
from grpcls.homogeneity.labelling import Composition


def describe_clusters(found: Findings, known: Composition, resolved: Array) -> None:
    """Write out the ``resolved`` groups' clusters, with their classes if any are known."""
    clusters, labels_for = found.partition.clusters, cache(known.labels)
    found.add({"clusters": found.partition.counts}, resolved)
    found.add({"cluster": np.where(clusters < 0, np.array(None), clusters + 1)}, resolved)
    texts, (classes, chances) = np.full(len(clusters), None), np.full((2, *clusters.shape), None)
    ambiguous, unfitting = np.zeros((2, len(clusters)), dtype=bool)
    for group in np.flatnonzero(resolved):
        members = [clusters[group] == index for index in range(clusters[group].max() + 1)]
        parts = [", ".join(found.names[group, chosen]) for chosen in members]
        if known.names:
            labels = labels_for(tuple(map(np.count_nonzero, members)))
            unfitting[group] = not labels
            for index, (chosen, label) in enumerate(zip(members, labels, strict=False)):
                name = " or ".join(label.classes)
                classes[group, chosen], chances[group, chosen] = name, label.probability
                parts[index] = f"{name}: {parts[index]}"
                ambiguous[group] |= len(label.classes) > 1
        texts[group] = " | ".join(parts)
    found.add({"partition": texts})
    if known.names:
        found.add({"class": classes} | ({"p_class": chances} if known.shares else {}))
        found.note(ambiguous, "ambiguous: several labellings fit equally well")
        found.note(unfitting, "no labelling fits the clusters")
