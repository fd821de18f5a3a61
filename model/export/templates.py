"""Fills in the templates in `resources`. In HTML, every value is escaped."""

from typing import Any

import jinja2

from model.core.text.phrases import left_to_right
from model.core.translation import _
from resources import FOLDER

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(FOLDER),
    autoescape=jinja2.select_autoescape(["html.jinja"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.globals["_"] = _
_TEMPLATES.filters["ltr"] = left_to_right


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
