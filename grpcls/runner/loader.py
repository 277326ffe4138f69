"""YAML text to strings, lists and mappings, with the line of each value.

Every scalar stays text: only the setting that receives it knows whether ``010`` is a number or
``no`` a name. Nothing is ever constructed from a tag, so opening a file runs no code.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from grpcls.core.encodings import best_reading
from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_SPEC_BYTES, MAX_SPEC_DEPTH, MAX_SPEC_VALUES

Place = tuple[str | int, ...]

_PLAIN_TAGS = {
    f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "seq", "map")
}


@dataclass(frozen=True)
class Document:
    """A tree of values, where it came from, and the line of each place in it."""

    tree: Any
    source: str
    lines: Mapping[Place, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    """What the reader assumed, to be shown to the user."""

    def changed(self, tree: Any, place: Sequence[str]) -> "Document":
        """Take a tree that differs at ``place``, where the file's lines no longer apply."""
        lines = {
            known: line
            for known, line in self.lines.items()
            if any(str(step) != other for step, other in zip(known, place, strict=False))
        }
        return replace(self, tree=tree, lines=lines)

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Name the file and line in any :class:`InputError` raised in the block."""
        try:
            yield
        except InputError as error:
            places = (error.path[:depth] for depth in range(len(error.path), 0, -1))
            line = next((self.lines[place] for place in places if place in self.lines), None)
            where = self.source if line is None else f"{self.source}, line {line}"
            raise InputError(f"{where}: {error}") from None


def read_document(path: Path) -> Document:
    """Read a YAML file."""
    with path.open("rb") as file:
        data = file.read(MAX_SPEC_BYTES + 1)
    if len(data) > MAX_SPEC_BYTES:
        raise InputError(f"{path}: a spec may have {MAX_SPEC_BYTES:,} bytes at most. Shorten it.")
    reading = best_reading(data)
    if reading is None:
        raise _not_text(str(path))
    document = parse_document(str(reading), str(path))
    if reading.encoding == "utf_8":
        return document
    note = f"{path}: read as {reading.encoding}. If names look wrong, save it as UTF-8."
    return replace(document, notes=(note,))


def parse_document(text: str, source: str) -> Document:
    """Parse YAML text. A no-break space, as copied from a web page, counts as a space."""
    builder = _Builder(source)
    try:
        for event in yaml.parse(text.replace("\N{NO-BREAK SPACE}", " "), Loader=yaml.CBaseLoader):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        assert mark is not None
        begun = error.context_mark or mark
        context = f" ({error.context} from line {begun.line + 1})" if error.context else ""
        raise InputError(
            f"{source}, line {mark.line + 1}: {error.problem}{context}. Check the brackets and "
            'quotes, indent with spaces, not tabs, and put text that holds ": " in quotes.'
        ) from None
    except (yaml.YAMLError, UnicodeError):
        raise _not_text(source) from None
    return Document(builder.root[0] if builder.root else "", source, builder.lines)


def _not_text(source: str) -> InputError:
    return InputError(f"{source}: this is not YAML text. Save it as UTF-8.")


def read_value(text: str) -> Any:
    """Parse one value typed on the command line."""
    return parse_document(text, f'"{text[:60]}"').tree


def read_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """Parse ``KEY=VALUE`` pairs typed on the command line."""
    values = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals):
            raise InputError(f'"{assignment}" sets nothing. Write KEY=VALUE.')
        values[key] = read_value(text) if text.startswith(("[", "{", '"', "'")) else text
    return values


@dataclass
class _Open:
    """A list or mapping whose end has not come yet."""

    items: list[Any] | dict[str, Any]
    place: Place
    anchor: str | None
    first_value: int
    key: str | None = None
    depth: int = 1


class _Builder:
    """Builds a tree from parser events, without recursion and within the limits."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.root: list[Any] = []
        self.lines: dict[Place, int] = {}
        self.open: list[_Open] = []
        self.anchors: dict[str | None, tuple[Any, int, int]] = {}
        self.values = 0
        self.line = 1

    def take(self, event: yaml.Event) -> None:
        self.line = event.start_mark.line + 1 if event.start_mark else self.line
        if (tag := getattr(event, "tag", None)) and tag not in _PLAIN_TAGS:
            raise self._error(f'the tag "{tag}" means nothing here. Remove it.')
        if isinstance(event, yaml.ScalarEvent):
            self._count(1, 0)
            self.anchors[event.anchor] = (event.value, 1, 0)
            self._add(event.value, 0)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self._error(f"*{event.anchor} refers to no finished &{event.anchor}. Add it.")
            value, size, depth = self.anchors[event.anchor]
            self._count(size, depth)
            self._add(value, depth)
        elif isinstance(event, yaml.CollectionStartEvent):
            items: Any = {} if isinstance(event, yaml.MappingStartEvent) else []
            first_value = self.values
            self._count(1, 1)
            self.open.append(_Open(items, self._next_place(), event.anchor, first_value))
        elif isinstance(event, yaml.CollectionEndEvent):
            done = self.open.pop()
            value = self._merged(done.items) if isinstance(done.items, dict) else done.items
            self.anchors[done.anchor] = (value, self.values - done.first_value, done.depth)
            self._add(value, done.depth)

    def _next_place(self) -> Place:
        """Return the place of the value that comes next, and note its line."""
        if not self.open:
            return ()
        parent = self.open[-1]
        step = len(parent.items) if isinstance(parent.items, list) else parent.key or ""
        self.lines.setdefault((*parent.place, step), self.line)
        return (*parent.place, step)

    def _add(self, value: Any, depth: int) -> None:
        if not self.open:
            if self.root and value != "":
                raise self._error('a second document follows "---". Keep one spec in a file.')
            self.root.append(value)
            return
        parent = self.open[-1]
        parent.depth = max(parent.depth, depth + 1)
        if isinstance(parent.items, list):
            self._next_place()
            parent.items.append(value)
        elif parent.key is not None:
            parent.items[parent.key], parent.key = value, None
        elif not isinstance(value, str):
            raise self._error("a key is a list or a mapping. Use a name.")
        elif value in parent.items:
            first = self.lines[(*parent.place, value)]
            raise self._error(f'"{value}" is given twice, first on line {first}. Keep one.')
        else:
            parent.key = value
            self._next_place()

    def _merged(self, items: dict[str, Any]) -> dict[str, Any]:
        """Apply YAML's merge key: ``<<`` supplies the keys that a mapping lacks."""
        bases = items.pop("<<", [])
        for base in bases if isinstance(bases, list) else [bases]:
            if not isinstance(base, dict):
                raise self._error('"<<" merges mappings only. Point it at one.')
            items = base | items
        return items

    def _count(self, values: int, depth: int) -> None:
        self.values += values
        if self.values > MAX_SPEC_VALUES:
            raise self._error(
                f"more than {MAX_SPEC_VALUES:,} values, aliases included. Split the spec."
            )
        if len(self.open) + depth > MAX_SPEC_DEPTH:
            raise self._error(f"values nest more than {MAX_SPEC_DEPTH} deep. Flatten them.")

    def _error(self, message: str) -> InputError:
        return InputError(f"{self.source}, line {self.line}: {message}")
