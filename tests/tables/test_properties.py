"""Whatever is written comes back, and whatever is broken is refused without a traceback."""

import csv
import io
from contextlib import suppress

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grpcls.core.dataset import Feature
from grpcls.core.errors import InputError
from grpcls.core.ragged import Groups
from grpcls.tables.layout import Layout
from grpcls.tables.matrix import read_matrix
from grpcls.tables.readings import read_readings

many = settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])

names = st.text('ab07 ,;"\n|.-', min_size=1, max_size=6).filter(lambda name: name == name.strip())
numbers = st.none() | st.floats(allow_nan=False, allow_infinity=False)


@many
@given(
    rows=st.lists(st.tuples(names, numbers, numbers), max_size=8),
    separator=st.sampled_from(",;\t|"),
    mark=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    end=st.sampled_from(["\n", "\r\n"]),
)
def test_what_is_written_comes_back(read, contents, rows, separator, mark, quoting, end):
    rows = [("first", 0.5, 0.25), *rows]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=end)
    writer.writerow(["group", "label", "x", "y"])
    expected = {}
    for name, *values in rows:
        cells = ["" if value is None else repr(value).replace(".", mark) for value in values]
        writer.writerow([name, name, *cells])
        expected.setdefault(name, (name, []))[1].append(values)
    assert contents(read(text.getvalue(), encoding="utf-8")) == expected


HEADS = [
    *["group", "label", "object", "round", "x", "y", "p1", "p2", "id", "time", "state"],
    *["n", "mean_x", "sd_x", "cov_x_x", "*", "^a$"],
]
CELLS = [
    *["0", "1", "2", "1.5", "-3", "a", "b", ""] * 4,
    *["1,234", "NA", "inf", "1e308", "-1e308", " ", '"', '"a,b"', "\0", "é", "²", "Total", "TRUE"],
    *["SD", "x", "mm", "a-b-a", "20240102", "1700000000"],
    *["2024-01-02", "01/02/2024", "9:30", "ACGTACGTAA", "0 1 2", "1/3", "5%", "\r", "9" * 30],
]
OPTIONS = {
    **dict.fromkeys(["group", "label", "order", "round", "object"], st.sampled_from(HEADS)),
    **dict.fromkeys(
        ["features", "ignore", "categorical", "sequence"], st.sampled_from([*HEADS, "p1:p2", ""])
    ),
    "group_pattern": st.sampled_from([".", "(a)?", r"\d"]),
    "state_unit": st.sampled_from(["word", "character"]),
    "missing": st.sampled_from(["a", "1"]),
    "header": st.sampled_from(["x", "group,label,x"]),
    "decimal": st.sampled_from(".,"),
    "date_format": st.sampled_from(["%d/%m/%Y", "%H"]),
}


@st.composite
def tables(draw):
    head = draw(st.lists(st.sampled_from([*HEADS, ""]), min_size=1, max_size=5, unique=True))
    pools = [draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=3)) for _ in head]
    rows = draw(st.lists(st.tuples(*map(st.sampled_from, pools)), max_size=6))
    separator = draw(st.sampled_from(",;\t "))
    chosen = draw(st.lists(st.sampled_from(sorted(OPTIONS)), max_size=2))
    options = {name: draw(OPTIONS[name]) for name in chosen}
    return "\n".join(separator.join(row) for row in [head, *rows]).encode(), options


@many
@given(
    table=tables() | tables() | st.tuples(st.binary(max_size=40), st.just({})),
    like=st.sampled_from([None, [Feature("x")], [Feature("state", ("a",))]]),
    states=st.booleans(),
)
def test_any_input_is_read_or_refused(save, read, table, like, states):
    content, options = table
    with suppress(InputError):
        data = read(content, "classify" if like else "both", states, like, **options)
        assert len(data.names) == len(data.labels) == len(data.groups.sizes)
        if isinstance(data.groups, Groups):
            assert data.groups.rows.shape == (data.groups.sizes.sum(), len(data.features))
            assert not np.isinf(data.groups.rows).any()
    with suppress(InputError):
        found = read_readings(save(content), Layout(**options))
        assert found.counts.sum() == len(found.object_names) == len(found.objects)
    with suppress(InputError):
        assert np.isfinite(read_matrix(save(content), Layout(**options)).values).all()
