"""Validates HTTP exchanges against GitHub's OpenAPI description (npm `@octokit/openapi`)."""

import json
import re
from functools import cache
from urllib.parse import parse_qsl, urlsplit

from conftest import ROOT
from openapi_schema_validator import OAS30Validator

DESCRIPTION = ROOT / "target/tools/npm/node_modules/@octokit/openapi/generated/api.github.com.json"
HEADERS = {
    "accept": r"application/vnd\.github\+json",
    "authorization": r"Bearer \S+",
    "user-agent": r"bench-diff/\S+",
    "x-github-api-version": r"\d{4}-\d\d-\d\d",
}
# The description lists few of the failures that GitHub sends.
ANY_FAILURE = {
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/basic-error"}}}
}


@cache
def description():
    assert DESCRIPTION.exists(), ".ci/run installs the description"
    return json.loads(DESCRIPTION.read_text(encoding="utf-8"))


def resolve(node):
    if "$ref" not in node:
        return node
    _, _, kind, name = node["$ref"].split("/")
    return description()["components"][kind][name]


def schema_faults(value, schema):
    validator = OAS30Validator({**schema, "components": description()["components"]})
    return [error.message for error in validator.iter_errors(value)]


def body_faults(value, holder):
    return schema_faults(value, resolve(holder)["content"]["application/json"]["schema"])


@cache
def find_operation(method, path):
    """The operation with the fewest variables that matches, and their values."""
    for template in sorted(description()["paths"], key=lambda each: each.count("{")):
        operation = description()["paths"][template].get(method.lower())
        match = re.fullmatch(re.sub(r"\{[^}]+\}", "([^/]+)", template), path)
        if operation and match:
            names = re.findall(r"\{([^}]+)\}", template)
            return operation, list(zip(names, match.groups(), strict=True))
    raise AssertionError(f"GitHub has no {method} {path}")


def violations(exchange):
    """What is wrong with a request and its reply."""
    url = urlsplit(exchange["path"])
    operation, variables = find_operation(exchange["method"], url.path)
    declared = {
        each["name"]: each["schema"] for each in map(resolve, operation.get("parameters", []))
    }
    for name, text in variables + parse_qsl(url.query):
        if name not in declared:
            yield f"{url.path} takes no {name}"
            continue
        numeric = declared[name].get("type") == "integer" and text.isdigit()
        yield from schema_faults(int(text) if numeric else text, declared[name])
    for name, pattern in HEADERS.items():
        if not re.fullmatch(pattern, exchange["headers"].get(name, "")):
            yield f"bad {name} header"
    if "requestBody" in operation:
        yield from body_faults(exchange["body"], operation["requestBody"])
    if reply := exchange["reply"]:
        listed = operation["responses"].get(str(reply["status"]))
        if listed and reply["status"] == 204:
            return
        if listed or reply["status"] >= 300:
            yield from body_faults(reply["body"], listed or ANY_FAILURE)
        else:
            yield f"{url.path} never answers {reply['status']}"
