"""The JSON Schema of specs, derived from the classes whose fields are their keys.

Editors use it to complete keys. ``make docs`` writes it to ``docs/spec.schema.json``.
"""

import dataclasses
from collections.abc import Mapping
from fractions import Fraction
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from grpcls.core.registry import Registry
from grpcls.core.settings import Parser, Probability, Range, settings_of
from grpcls.distributions import DISTRIBUTIONS
from grpcls.homogeneity import TESTS
from grpcls.rules import RULES
from grpcls.runner.jobs import Budget
from grpcls.runner.spec import Header
from grpcls.studies import STUDIES

Schema = dict[str, Any]

_VARIABLE = {"$ref": "#/definitions/variable"}
_SPELT_NUMBER = {"$ref": "#/definitions/spelt-number"}
_TYPES = {bool: "boolean", int: "integer", float: "number", Fraction: "number", NoneType: "null"}
_LIMITS = {
    "least": "minimum",
    "most": "maximum",
    "above": "exclusiveMinimum",
    "below": "exclusiveMaximum",
}


def spec_schema() -> Schema:
    """Return the schema, in draft 7, which the most editors read."""
    common: Schema = _properties(Header) | _properties(Budget) | {"study": {}}
    studies = _variants(STUDIES, "study", common)
    for name, variant in zip(STUDIES.homes, studies, strict=True):
        if name == "errors":  # the default
            del variant["if"]["required"]
    law = {"distribution": {}, "shift": _schema(float)}
    stray = {"epsilon": _schema(Probability), "applies_to": _schema(Literal["groups", "all"])}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "grpcls spec",
        "type": "object",
        "properties": {"study": _names(STUDIES)},
        "allOf": studies,
        "definitions": {
            "variable": {"type": "string", "pattern": r"^-?\$"},
            "spelt-number": {"type": "string", "pattern": r"^[-+]?[0-9.]+([eE/][-+]?[0-9]+)?$"},
            "distribution": _entry(DISTRIBUTIONS, "distribution", law, any_name=True),
            "contamination": _entry(DISTRIBUTIONS, "distribution", law | stray, any_name=True),
            "rule": _entry(RULES, "rule", {"rule": {}, "name": _schema(str)}),
            "test": _entry(TESTS, "test", {"test": {}, "name": _schema(str)}),
        },
    }


def _entry(registry: Registry, key: str, common: Schema, any_name: bool = False) -> Schema:
    """A bare name, or a mapping with the name under ``key`` beside that class's own keys."""
    names = _names(registry, any_name)
    mapping = {"type": "object", "required": [key], "properties": {key: names}}
    return {"anyOf": [names, mapping | {"allOf": _variants(registry, key, common)}]}


def _names(registry: Registry, any_name: bool = False) -> Schema:
    others = {"type": "string"} if any_name else {"type": "string", "pattern": ":"}
    return {"anyOf": [{"enum": list(registry.homes)}, others, _VARIABLE]}


def _variants(registry: Registry, key: str, common: Schema) -> list[Schema]:
    return [
        {
            "if": {"properties": {key: {"const": name}}, "required": [key]},
            "then": _object(registry[name], common),
        }
        for name in registry.homes
    ]


def _object(cls: type, common: Schema) -> Schema:
    return {
        "description": (cls.__doc__ or "").partition("\n")[0].replace("``", "`"),
        "properties": common | _properties(cls),
        "required": [key for key, setting in settings_of(cls).items() if setting.required],
        "additionalProperties": False,
    }


def _properties(cls: type) -> Schema:
    return {key: _schema(setting.hint) for key, setting in settings_of(cls).items()}


def _schema(hint: Any) -> Schema:
    """Describe a value of type ``hint``, for which a swept variable may stand."""
    return {"anyOf": [*_forms(hint), _VARIABLE]}


def _forms(hint: Any) -> list[Schema]:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _marked(arguments[0], arguments[1:])
    if origin in (Union, UnionType):
        return [form for member in arguments for form in _forms(member)]
    if origin is Literal:
        return [{"enum": list(arguments)}]
    if origin is tuple:
        return [{"type": "array", "items": _schema(arguments[0])}]
    if origin in (Mapping, dict):
        return [{"type": "object", "additionalProperties": _schema(arguments[1])}]
    if hint in _TYPES:
        return [{"type": _TYPES[hint]}, *[_SPELT_NUMBER] * (hint in (int, float, Fraction))]
    if hint is str:
        return [{"type": ["string", "number", "boolean"]}]
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return [{"type": "object", **_object(hint, {})}]
    return [{}]


def _marked(hint: Any, marks: tuple[Any, ...]) -> list[Schema]:
    limits: Schema = {}
    for mark in marks:
        if isinstance(mark, Parser):
            return [{"$ref": f"#/definitions/{mark.schema}"}]
        if isinstance(mark, Range):
            limits |= {
                _LIMITS[key]: limit for key, limit in vars(mark).items() if limit is not None
            }
    return [form | limits if "type" in form else form for form in _forms(hint)]
