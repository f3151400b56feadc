"""JSON schemas in the dialects that servers take."""

from collections.abc import Container
from typing import Any

from pydantic import BaseModel

_KEPT = ("type", "description", "enum", "items", "properties", "required")


def plain_schema(model: type[BaseModel], left_out: Container[str] = ()) -> dict[str, Any]:
    """Inlined, and down to the keys that Ollama shows to a model: it drops a `$ref` without a word."""
    schema = model.model_json_schema()
    schema["properties"] = {name: field for name, field in schema["properties"].items() if name not in left_out}

    def inline(node: dict[str, Any], *, is_field: bool = False) -> dict[str, Any]:
        if "$ref" in node:
            return inline(schema["$defs"][node["$ref"].rsplit("/", 1)[1]])
        node = {**next((option for option in node.get("anyOf", ()) if option.get("type") != "null"), {}), **node}
        kept = {key: node[key] for key in _KEPT if key in node and (is_field or key != "description")}
        if "items" in kept:
            kept["items"] = inline(kept["items"])
        if "properties" in kept:
            kept["properties"] = {name: inline(field, is_field=True) for name, field in kept["properties"].items()}
        return kept

    return inline(schema)


def strict_schema(schema: dict[str, Any]) -> dict[str, Any]:
    """Every property is required. DeepSeek does not list null as a type, so "" stands for one that is left out."""
    if "items" in schema:
        return {**schema, "items": strict_schema(schema["items"])}
    if "properties" not in schema:
        return schema
    properties = {
        name: strict_schema(field) if name in schema.get("required", ()) else _or_blank(field)
        for name, field in schema["properties"].items()
    }
    return {**schema, "properties": properties, "required": list(properties), "additionalProperties": False}


def _or_blank(field: dict[str, Any]) -> dict[str, Any]:
    if "enum" in field:
        return {**field, "enum": [*field["enum"], ""]}
    if field["type"] == "string":
        return {**field, "description": f'{field.get("description", "optional")}; "" for none'}
    return {"anyOf": [field, {"type": "string", "enum": [""]}]}
