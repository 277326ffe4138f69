"""A trained classifier, and the file in which it is kept.

The file is a NumPy ``.npz`` archive: a JSON header, and plain arrays with what the classifier needs
of its training data. Opening it checks every part and trains again from them, less the costly
cross-validation. So the file holds no objects, and does not depend on how any library stores them.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, astuple, dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from grpcls import __version__
from grpcls.core.arrays import Array
from grpcls.core.dataset import Feature
from grpcls.core.errors import InputError, inside
from grpcls.core.limits import MAX_CLASSES, MAX_FEATURES, MAX_FILE_BYTES, MAX_SIZE, MAX_STATES
from grpcls.core.ragged import Groups, Summaries
from grpcls.core.settings import build
from grpcls.groups.calibration import REVISION, Calibration
from grpcls.groups.method import AUTO, Method
from grpcls.groups.training import Training
from grpcls.groups.verdicts import Classifier

MODEL_FORMAT = 1
REMEMBERED = (
    "group",
    "label",
    "group_pattern",
    "order",
    "sequence",
    "state_unit",
    "missing",
    "date_format",
)
"""The reading options that say what a table means, and so hold for later tables too."""

_UNREADABLE = (zipfile.BadZipFile, zlib.error, ValueError, LookupError, TypeError, EOFError)
_UNSUPPORTED = (RuntimeError, MemoryError)  # encryption, deep nesting, an array of absurd shape


@dataclass(frozen=True)
class _Header:
    format: int
    written_by: str
    rule: str
    options: Mapping[str, Any]
    priors: tuple[float, ...] | None
    classes: tuple[str, ...]
    features: tuple[Feature, ...]
    reading: Mapping[str, str | tuple[str, ...]]
    revision: int
    calibration: Any


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What :func:`grpcls.fit` returns, and :func:`grpcls.classify` takes as ``model``."""

    method: Method
    training: Training
    """As much of the training data as the classifier needs."""
    classifier: Classifier
    reading: Mapping[str, Any]
    notes: tuple[str, ...] = ()
    """What the reader assumed about the training table."""

    def __repr__(self) -> str:
        return f"Model(rule={self.method.name!r}, classes={self.training.classes!r})"

    @classmethod
    def train(cls, method: Method, training: Training, reading: Mapping[str, Any]) -> Self:
        classifier = method.train(training)
        kept = {key: reading[key] for key in REMEMBERED if reading.get(key) is not None}
        return cls(method, classifier.essence(training), classifier, kept)

    def to_bytes(self) -> bytes:
        if not isinstance(self.method.rule, str):
            raise InputError(
                "a rule that is a Python object cannot be saved. Give its name, or module:Class."
            )
        calibration = getattr(self.classifier, "calibration", None)
        header = _Header(
            MODEL_FORMAT,
            f"grpcls {__version__}",
            self.method.rule,
            self.method.options,
            self.classifier.priors if self.method.traits.likelihood else None,
            self.training.classes,
            self.training.features,
            self.reading,
            REVISION,
            calibration,
        )
        text = json.dumps(asdict(header), default=_plain)
        content = io.BytesIO()
        np.savez_compressed(
            content,
            allow_pickle=False,
            header=np.frombuffer(text.encode(), np.uint8),
            targets=self.training.targets,
            **vars(self.training.groups),
        )
        return content.getvalue()

    @classmethod
    def open(cls, path: str | Path) -> Self:
        """Read a file, refusing one that is no model, is damaged or is of a later format."""
        given, arrays = _unpack(path)
        try:
            header = build(_Header, given)
            training = _checked_training(str(path), header, arrays)
            _require(header.reading.keys() <= set(REMEMBERED), "a reading option is unknown")
            is_current = header.revision == REVISION and header.calibration is not None
            with inside("calibration"):
                calibration = build(Calibration, header.calibration) if is_current else None
        except InputError as error:
            raise InputError(f"{path}: the model is damaged ({error}). Fit it again.") from None
        with inside(str(path)):
            method = Method(header.rule, header.options, header.priors)
        if header.rule != AUTO:
            return cls(method, training, method.train(training), header.reading)
        from grpcls.groups.auto.classifier import Auto

        model = cls(
            method, training, Auto.restore(training, header.priors, calibration), header.reading
        )
        if header.revision == REVISION:
            return model
        note = f"{path}: auto has changed since {header.written_by}, so it was calibrated afresh."
        return replace(model, notes=(note,))


def _plain(value: Any) -> Any:
    """Spell an option that JSON has no form for: an array, or a number such as a fraction."""
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


def _unpack(path: str | Path) -> tuple[Any, dict[str, Array]]:
    """Return the header and the arrays of an archive."""
    with Path(path).open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                members = zipfile.ZipFile(file).infolist()
                _require(sum(each.file_size for each in members) <= MAX_FILE_BYTES, "too large")
                arrays = {name: np.asarray(archive[name]) for name in archive}
            header = json.loads(arrays.pop("header").tobytes())
            is_later = header["format"] > MODEL_FORMAT
        except (*_UNREADABLE, *_UNSUPPORTED, OSError):
            raise InputError(
                f"{path}: this is not a grpcls model, or it is damaged. Make one with grpcls fit."
            ) from None
    if is_later:
        raise InputError(
            f"{path}: the model has format {header['format']}, and grpcls {__version__} reads "
            f"up to {MODEL_FORMAT}. Upgrade grpcls, or fit it again."
        )
    return header, arrays


def _checked_training(source: str, header: _Header, arrays: Mapping[str, Array]) -> Training:
    classes, features, dim = header.classes, header.features, len(header.features)
    _require(2 <= len(set(classes)) == len(classes) <= MAX_CLASSES, "its classes are not a list")
    _require(0 < len({each.name for each in features}) == dim <= MAX_FEATURES, "bad columns")
    kind = Groups if "rows" in arrays else Summaries
    _require(arrays.keys() == {"targets", *(each.name for each in fields(kind))}, "wrong arrays")
    count = arrays["sizes"].size

    def array(name: str, dtype: type, *shape: int) -> Array:
        found = arrays[name]
        fits = found.shape == shape and found.dtype.kind == np.dtype(dtype).kind
        _require(fits, f"{name} has the wrong shape or type")
        return found.astype(dtype, copy=False)

    sizes, targets = array("sizes", int, count), array("targets", int, count)
    _require(np.array_equal(np.unique(targets), range(len(classes))), "targets are not the classes")
    _require(0 < sizes.min() <= sizes.max() <= MAX_SIZE, "a size is impossible")
    if kind is Summaries:
        means = array("means", float, count, dim)
        scatters = array("scatters", float, count, dim, dim)
        _require(np.isfinite(means).all() and np.isfinite(scatters).all(), "a value is not finite")
        _require((np.einsum("gii->gi", scatters) >= 0).all(), "a variance is negative")
        _require(all(each.levels is None for each in features), "text has no mean")
        return Training(source, classes, features, Summaries(sizes, means, scatters), targets)
    rows = array("rows", float, sizes.sum(), dim)
    _require(not np.isinf(rows).any(), "a value is infinite")
    for (name, levels), column in zip(map(astuple, features), rows.T, strict=True):
        if levels is not None:
            known = np.isin(column, np.arange(len(levels))) | np.isnan(column)
            _require(len(levels) <= MAX_STATES and known.all(), f'"{name}" has unknown values')
    return Training(source, classes, features, Groups(rows, sizes), targets)


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise InputError(fault)
