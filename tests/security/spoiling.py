"""Values that fit a schema's type and that stores, clocks and encoders dislike. Generators seldom hit on them."""

from urllib.parse import parse_qsl, quote

from tests.security.calling import body_of, filled, ids_for

HALF_A_PAIR = "a\ud83d"
AWKWARD = {
    "string": ["a\0b", HALF_A_PAIR, "9" * 30, "²"],
    "date": ["0001-01-01", "1969-12-31", "2200-01-01", "9999-12-31"],
    "date-time": ["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00"],
    "integer": [2**31, 10**30, -(10**30), 0],
    "number": [1e308, "1e999999", "1e-999999", "NaN", 10**17],
}


def spoilt_calls(world, call, document, definition):
    """The call's path, query and body as they work, and then with each value in turn replaced."""
    ids, parameters = ids_for(world, call), definition.get("parameters", ())
    working = {
        "path": {each["name"]: ids[each["name"]] for each in parameters if each["in"] == "path"},
        "query": dict(parse_qsl(filled(call.what, ids).partition("?")[2])),
        "body": body_of(world, call) or {},
    }
    yield working
    for each in parameters:
        place, name = each["in"], each["name"]
        for value in _spoilt(None, each["schema"], document) if place in working else ():
            if _fits_a_url(value):
                yield working | {place: working[place] | {name: quote(str(value)) if place == "path" else value}}
    for media_type, content in definition.get("requestBody", {}).get("content", {}).items():
        for body in _spoilt(working["body"], content["schema"], document):
            if media_type == "application/json" or _fits_a_url(body):
                yield working | {"body": body}


def _fits_a_url(value):
    return ascii(HALF_A_PAIR) not in ascii(value)


def _spoilt(value, schema, document, depth=0):
    if "$ref" in schema:
        schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    for choice in schema.get("anyOf", schema.get("oneOf", ())):
        yield from _spoilt(value, choice, document, depth)
    if "properties" in schema and depth < 4:
        yield from _spoilt_fields(value if isinstance(value, dict) else {}, schema["properties"], document, depth)
    elif isinstance(entries := schema.get("additionalProperties"), dict):
        yield from ({key: "a"} for key in AWKWARD["string"])
        yield from ({next(iter(value or "a")): each} for each in _spoilt(None, entries, document, depth + 1))
    elif schema.get("type") == "array":
        first = value[0] if isinstance(value, list) and value else None
        yield from ([each] for each in _spoilt(first, schema.get("items", {}), document, depth + 1))
    elif not schema.keys() & {"enum", "const", "contentMediaType"}:
        yield from AWKWARD.get(schema.get("format"), AWKWARD.get(schema.get("type"), ()))


def _spoilt_fields(value, fields, document, depth):
    if all(value.get(name) == field["const"] for name, field in fields.items() if "const" in field):
        for name, field in fields.items():
            yield from (value | {name: each} for each in _spoilt(value.get(name), field, document, depth + 1))
