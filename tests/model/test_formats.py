"""What saved files hold, and that those of version 1 still open whole."""

import copy
import json
import zipfile
from dataclasses import replace
from gettext import NullTranslations
from pathlib import Path

import pytest
from pytest import approx

from model.core import translation
from model.core.notices import Refusal
from model.data import catalogue
from model.data.remarks import Remark
from model.document.document import Document
from model.export.discretion import as_shown
from model.files import plain
from model.files.project import load_project, read_contents, save_project
from model.files.saved_model import load_model
from model.methods.starting import document_of
from model.reading.read import read_pasted
from model.views.display import Display

# Leastwise wrote these at format version 1, from trial.csv. They are never made again.
OLD = Path(__file__).parents[1] / "fixtures" / "version-1"
OLD_PROJECT = OLD.with_suffix(".leastwise")
PREDICTIONS = json.loads((OLD / "predictions.json").read_bytes())
BY_NAME = {"inputs", "fixed", "kinds", "missing_in", "typed"}  # their keys are the user's own names
MESSY = (
    "Secret trial\nday;dose;yield\n01/02/2020;1.250;2\n02/03/2020;2.500;4\n"
    "03/04/2020;3.750;secret\n04/05/2020;4.125;8\n05/06/2020;5.375;9\n06/07/2020;6.625;12\n"
    "07/08/2020;7.875;13\n\nSecret batch;;77\n"
)


def contents(path):
    if not zipfile.is_zipfile(path):
        return json.loads(path.read_bytes())
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("project.json"))


def rewritten(project, content, path):
    with zipfile.ZipFile(project) as whole, zipfile.ZipFile(path, "w") as changed:
        for name in whole.namelist():
            changed.writestr(
                name, json.dumps(content) if name == "project.json" else whole.read(name)
            )
    return path


def records(value, key=""):
    if isinstance(value, dict):
        yield from [value] * (key not in BY_NAME)
        for name, item in value.items():
            yield from records(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from records(item)


def with_a_strange_key(content):
    """Copies, each with the key in another place."""
    for place in range(len(list(records(content)))):
        changed = copy.deepcopy(content)
        list(records(changed))[place]["zest"] = 1
        yield changed


@pytest.fixture
def saved(tmp_path):
    def saved(document):
        save_project(tmp_path / "p.leastwise", document, Display())
        return tmp_path / "p.leastwise"

    return saved


def messy():
    document = document_of(*read_pasted(MESSY))
    codes = {notice.code for notice in document.receipt.notices}
    assert codes >= {"stray", "two-way-date", "two-way-number", "numbers-left-out"}
    return document


@pytest.mark.parametrize("kind", PREDICTIONS)
def test_a_version_1_model_keeps_its_very_estimates(kind, saved):
    old, model = contents(OLD / f"{kind}.json")["model"], load_model(OLD / f"{kind}.json")
    del old["spec"]
    if "expression" in old:
        old["curve"] = old.pop("expression")
    if "reason" in old.get("uncertainty", ()):
        old["uncertainty"] = None
    again = load_project(saved(Document.of_model(model)))[0].saved
    for now in map(plain.to_plain, (model, again)):
        assert like(old, now) == old


def like(old, now):
    """Without the keys that were added since."""
    if isinstance(old, dict):
        return {key: like(item, now[key]) for key, item in old.items()}
    if isinstance(old, list):
        return [like(*pair) for pair in zip(old, now, strict=True)]
    return now


@pytest.mark.parametrize("kind", PREDICTIONS)
def test_a_version_1_model_predicts_as_it_did(kind, result):
    rows = result("predict", OLD / f"{kind}.json", OLD / "new.csv")["predictions"]
    for old, now in zip(PREDICTIONS[kind], rows, strict=True):
        # Version 1 gave the chance of the predicted class alone.
        now.setdefault("chance", now.get(f"chance[{now.get('value')}]"))
        for key, value in old.items():
            assert now[key] == (approx(value, rel=1e-12) if isinstance(value, float) else value)


@pytest.mark.parametrize("kind", PREDICTIONS)
def test_a_strange_key_in_a_model_is_refused_by_name(kind, write):
    path = OLD / f"{kind}.json"
    newer = json.loads(plain.dumps("leastwise-model", {"model": load_model(path)}))
    for changed in (*with_a_strange_key(contents(path)), *with_a_strange_key(newer)):
        with pytest.raises(Refusal, match=r"does not know.*zest"):
            load_model(write(json.dumps(changed), "m.json"))


@pytest.mark.parametrize("version", [1, 2])
def test_a_strange_key_in_a_project_is_refused_by_name(version, saved, tmp_path):
    if version == 1:
        project, model = OLD_PROJECT, contents(OLD / "ridge.json")
        content = contents(project) | {"saved": {key: model[key] for key in ("kind", "model")}}
    else:
        project = saved(replace(messy(), saved=load_model(OLD / "ridge.json")))
        content = contents(project)
    assert load_project(rewritten(project, content, tmp_path / "q.leastwise"))[0].saved
    for changed in with_a_strange_key(content):
        with pytest.raises(Refusal, match=r"does not know.*zest"):
            load_project(rewritten(project, changed, tmp_path / "q.leastwise"))


@pytest.mark.parametrize(
    ("part", "key"), [("remarks", "code"), ("remarks", "form"), ("left_out", "reason")]
)
def test_a_strange_code_is_refused_by_name(part, key, saved, tmp_path):
    content = contents(project := saved(messy()))
    content["receipt"][part][0][key] = "zest"
    with pytest.raises(Refusal, match=r"does not know.*zest"):
        read_contents(rewritten(project, content, tmp_path / "q.leastwise"))


class Marked(NullTranslations):
    def gettext(self, message):
        return f"¶{message}"

    def ngettext(self, one, many, n):
        return f"¶{one if n == 1 else many}"


def wording(receipt):
    return [
        *(notice.text for notice in receipt.notices),
        *(notice.remedy.label for notice in receipt.notices if notice.remedy),
        *(row.sentence for row in receipt.left_out),
    ]


def test_a_project_saved_in_one_language_opens_in_another(saved, monkeypatch):
    english = wording(messy().receipt)
    with monkeypatch.context() as patch:
        patch.setattr(translation, "_catalogue", Marked())
        document = replace(messy(), saved=load_model(OLD / "ridge.json"))
        assert all("¶" in text for text in wording(document.receipt))
        assert "¶" in document.saved.uncertainty.reason
        project = saved(replace(document, receipt=replace(document.receipt, name="t.csv")))
    stored = json.dumps(contents(project), ensure_ascii=False)
    assert "¶" not in stored and not any(text in stored for text in english)
    assert wording(load_project(project)[0].receipt) == english


@pytest.mark.parametrize("method", ["ols", "ridge", "huber"])
def test_a_saved_model_holds_no_notice_in_words(method, result, write, tmp_path):
    path = tmp_path / "m.json"
    fit = result("fit", write(MESSY), "-x", "dose", "--method", method, "--save", path)
    stored = path.read_text(encoding="utf-8")
    assert "stray" in contents(path)["notices"] and '"reason"' not in stored
    assert not any(notice["text"] in stored for notice in fit["notices"])


def test_a_shared_project_stores_no_quotation(saved):
    for document, quotations in (
        (messy(), ["ecret", "01/02/2020", "2020-01-02", "1.25"]),
        (load_project(OLD_PROJECT)[0], ["<0,1", "Trial 7"]),
    ):
        whole = json.dumps(contents(saved(document))["receipt"])
        shared = json.dumps(contents(project := saved(as_shown(document)))["receipt"])
        assert all(text in whole and text not in shared for text in quotations)
        receipt = load_project(project)[0].receipt
        assert [n.code for n in receipt.notices] == [n.code for n in document.receipt.notices]


def test_every_template_can_be_filled_and_any_that_quotes_can_do_without():
    for key, template in catalogue.REMARKS.items():
        code, _, form = key.partition("/")
        remark = Remark("info", code, form=form)
        for n in (1, 2):
            assert replace(remark, facts=replace(remark.facts, n=n)).notice.text.endswith(".")
            assert "{quotes}" not in template(n) or code in catalogue.UNQUOTED
