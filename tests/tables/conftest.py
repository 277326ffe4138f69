import numpy as np
import pytest

from grpcls.tables.dataset import read_dataset
from grpcls.tables.layout import Layout


@pytest.fixture
def save(tmp_path):
    """Write text or bytes exactly as given, and return the path."""

    def write(content, name="data.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(save):
    """Read text, bytes or any other source as a data set."""

    def run(source, role="both", states=False, like=None, **options):
        source = save(source) if isinstance(source, str | bytes) else source
        return read_dataset(source, Layout(**options), role, states=states, like=like)

    return run


@pytest.fixture
def contents():
    """Spell a data set out as {group: (label, rows)}, with levels by name and None for a gap."""

    def cell(value, feature):
        if np.isnan(value):
            return None
        return value if feature.levels is None else feature.levels[int(value)]

    def spell(data):
        parts = np.split(data.groups.rows, np.cumsum(data.groups.sizes)[:-1])
        rows = [[list(map(cell, row, data.features)) for row in part.tolist()] for part in parts]
        if len(data.features) == 1:
            rows = [[row[0] for row in part] for part in rows]
        return dict(zip(data.names, zip(data.labels, rows, strict=True), strict=True))

    return spell
