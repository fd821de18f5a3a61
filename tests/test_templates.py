"""Every text for users can be extracted whole, and is given what it asks for."""

import ast
import string
from pathlib import Path

ROOT = Path(__file__).parents[1]
CALLS = [
    (f"{path.relative_to(ROOT)}:{node.lineno}", node)
    for folder in ("model", "gui")
    for path in (ROOT / folder).rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
    if isinstance(node, ast.Call)
]


def templates(node):
    name = isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id
    return node.args[: {"_": 1, "ngettext": 2}[name]] if name in ("_", "ngettext") else []


def fields(template):
    parts = string.Formatter().parse(template.value)
    return {name for _, name, _, _ in parts if name is not None}


def test_a_template_is_a_literal():
    marked = [(where, each) for where, call in CALLS for each in templates(call)]
    assert len(marked) > 500
    assert [where for where, each in marked if not isinstance(each, ast.Constant)] == []


def test_a_template_is_given_each_of_its_fields_by_name():
    lacking = [
        (where, fields(each) - given)
        for where, call in CALLS
        if isinstance(call.func, ast.Attribute) and call.func.attr == "format"
        if None not in (given := {keyword.arg for keyword in call.keywords})
        for each in templates(call.func.value)
        if not fields(each) <= given
    ]
    assert lacking == []
