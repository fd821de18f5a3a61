"""A classifier, evaluated on its rows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from model.core.arrays import Array
from model.core.expressions.tree import Name
from model.core.notices import Notice, Refusal
from model.core.text.phrases import listing, rows_counted, shortened
from model.core.translation import _, ngettext
from model.data.categories import Categories
from model.document.choosing import names_rows
from model.document.document import Document
from model.fitting.method import Method, Purpose
from model.methods.classifiers import judging
from model.methods.classifiers.estimators import train
from model.methods.classifiers.features import Vocabulary
from model.methods.classifiers.fit import Learnt
from model.methods.classifiers.judging import HEADINGS, Verdicts
from model.methods.classifiers.model import Classifier
from model.methods.classifiers.view import class_view
from model.results.analysis import Analysis
from model.results.division import Coded
from model.results.result import Result
from model.views.charts import Chart, Thresholds
from model.views.sheet import Entry, Heading, Sheet, listed
from model.views.view import View

MOST_CLASSES = 100
TOP_TERMS = 15


class Classification(Result):
    purpose, command = Purpose.CLASS, "classify"
    model: Classifier
    fit: Learnt | None

    @property
    def rivals(self) -> Sequence[Method]:
        """The methods that it is compared with, and itself."""
        return [self.method]

    @classmethod
    def response(cls, document: Document) -> Coded:
        response = document.spec.response
        if not isinstance(response, Name):
            raise Refusal(_("Choose the column that holds the classes."))
        found = Categories.of(document.table.values(response.name))
        codes = found.codes[document.in_play()]
        counts = np.bincount(codes[codes >= 0], minlength=len(found.levels))
        used = np.flatnonzero(counts)
        if len(used) > MOST_CLASSES or len(used) > max(10, counts.sum() / 2):
            text = (
                _(
                    "“{name}” has {n:,} different values in {rows}: it looks like an ID,"
                    " not a class."
                )
                if document.table[response.name].kind == "text"
                else _(
                    "“{name}” has {n:,} different values in {rows}: it looks like a measurement,"
                    " not a class."
                )
            )
            raise Refusal(
                text.format(name=response.name, n=len(used), rows=rows_counted(int(counts.sum())))
            )
        places = np.searchsorted(used, found.codes).clip(max=max(len(used) - 1, 0))
        return Coded(places.astype(float), tuple(found.levels[code] for code in used))

    @property
    def learnt(self) -> Learnt:
        assert self.fit
        return self.fit

    @property
    def classes(self) -> tuple[str, ...]:
        return self.model.classes

    @property
    def labels(self) -> Array:
        return self.learnt.labels

    @property
    def folds(self) -> int:
        return self.spec.folds or self.method.usual_folds

    @cached_property
    def own(self) -> Verdicts:
        """On the rows that it was fitted to."""
        return Verdicts(self.labels, self.model.scorer.scores(self.learnt.matrix))

    def _judged(self, methods: Sequence[Method]) -> dict[Method, Verdicts]:
        return judging.cross_validate(self.learnt.source, self.labels, len(self.classes), methods)

    @cached_property
    def validated(self) -> Verdicts:
        judged = self.compared if "compared" in vars(self) else self._judged([self.method])
        return judged[self.method]

    @cached_property
    def compared(self) -> dict[Method, Verdicts]:
        return self._judged(self.rivals)

    def best(self) -> Result:
        """The classifier with the highest cross-validated macro F1, fitted to every row."""
        method = max(self.compared, key=lambda each: self.compared[each].metrics["macro_f1"])
        document = self.document.with_spec(self.spec.under(method))
        scorer = train(document.spec, self.learnt.matrix, self.labels, len(self.classes))
        fit = replace(self.learnt, model=replace(self.model, spec=document.spec, scorer=scorer))
        best = method.result(document, self.look, self.division, False, fit.model, fit)
        vars(best)["compared"] = self.compared
        return best

    @cached_property
    def comparison(self) -> Sheet:
        rows: list[tuple[Heading, tuple[Entry, ...]]] = [
            (
                Heading(
                    method.label
                    if verdicts.converged
                    else _("{method} (not converged)").format(method=method.label)
                ),
                (*verdicts.metrics.values(), verdicts.seconds),
            )
            for method, verdicts in self.compared.items()
        ]
        largest = self.classes[np.bincount(self.labels).argmax()]
        rows.append(
            (
                Heading(_("Always “{largest}”").format(largest=shortened(largest, 20))),
                (*judging.guessing(self.labels, len(self.classes)).metrics.values(), ""),
            )
        )
        folds = min(self.folds, len(self.labels))
        return Sheet(
            _("{folds}-fold cross-validation").format(folds=folds),
            (*HEADINGS.values(), Heading(_("Seconds"))),
            tuple(rows),
            decimals=3,
        )

    @cached_property
    def confusion(self) -> Sheet:
        names = [Heading(shortened(name, 14), name) for name in self.classes]
        rows = tuple(
            (name, tuple[Entry, ...](map(float, line)))
            for name, line in zip(names, self.validated.confusion, strict=True)
        )
        return Sheet(_("True ↓  predicted →"), tuple(names), rows)

    @cached_property
    def top_terms(self) -> Sheet | None:
        model = self.model
        if not isinstance(model.features, Vocabulary):
            return None
        terms = model.features.terms
        best = np.argsort(-model.leanings(), axis=1, kind="stable")[:, :TOP_TERMS]
        rows = tuple(
            (Heading(shortened(name, 20)), ("  ·  ".join(terms[place] for place in line),))
            for name, line in zip(model.classes, best, strict=True)
        )
        return Sheet(
            _("Class"), (Heading(_("The terms that speak most for it")),), rows, prose=True
        )

    @classmethod
    def view_for(cls, analysis: Analysis) -> View:
        classes = () if analysis.rows is None else analysis.rows.classes
        return class_view(analysis.drawn, classes, None, None)

    @cached_property
    def view(self) -> View:
        return self.view_of(self.model)

    def view_of(self, model: Classifier) -> View:
        matrix = self.fit.matrix if self.fit and self.rows is self.training else None
        return class_view(self.drawn, model.classes, model, matrix)

    @cached_property
    def equation(self) -> str:
        text = (
            _("{method}: {response} from the text of {predictors}")
            if self.model.reads_text
            else _("{method}: {response} from {predictors}")
        )
        return text.format(
            method=self.method.label,
            response=self.spec.response_label,
            predictors=listing(self.spec.predictors, 3),
        )

    @cached_property
    def remark(self) -> str:
        return (
            _("{value:.1%} (training)").format(value=self.own.metrics["accuracy"])
            if self.fit
            else ""
        )

    @cached_property
    def sentence(self) -> str:
        if not self.fit:
            return ""
        right = int(self.own.confusion.trace())
        return ngettext(
            "It gets {right:,} of its {n:,} training row right. Cross-validation "
            "shows how it would do on new ones.",
            "It gets {right:,} of its {n:,} training rows right. Cross-validation "
            "shows how it would do on new ones.",
            len(self.labels),
        ).format(right=right, n=len(self.labels))

    def in_brief(self) -> list[Sheet]:
        if not self.fit:
            return []
        sizes, found = self.own.confusion.sum(axis=1), self.own.confusion.diagonal()
        classes = tuple(
            (Heading(name), (float(size), float(right)))
            for name, size, right in zip(self.classes, sizes, found, strict=True)
        )
        scores = tuple((HEADINGS[key], (value,)) for key, value in self.own.metrics.items())
        return [
            Sheet(_("Class"), (Heading(_("Rows")), Heading(_("Found"))), classes[:12]),
            Sheet(_("On its own rows"), (), scores, decimals=3),
        ]

    def in_full(self) -> list[Sheet]:
        judged = [self.comparison, self.confusion] if self.fit else []
        return [*judged, *filter(None, [self.top_terms]), *self.brief]

    def findings(self) -> list[Notice]:
        if not self.fit:
            return super().findings()
        notices, folds = super().findings(), self.folds
        if not self.model.scorer.converged:
            text = _(
                "{label} was stopped before it converged, so its boundary is not the "
                "best one. A stronger penalty helps it settle."
            ).format(label=self.method.label)
            notices.append(Notice("warning", "not-converged", text))
        sizes = np.bincount(self.labels, minlength=len(self.classes))
        if rare := [
            f"“{name}”" for name, size in zip(self.classes, sizes, strict=True) if size < folds
        ]:
            text = ngettext(
                "{names} has fewer rows than the {folds} folds, so cross-validated "
                "scores are rough.",
                "{names} have fewer rows than the {folds} folds, so cross-validated "
                "scores are rough.",
                len(rare),
            ).format(names=listing(rare), folds=folds)
            notices.append(
                Notice("warning" if self.document.receipt else "info", "rare-class", text)
            )
        if constant := [
            name for name in self.spec.predictors if self.model.inputs[name].is_constant
        ]:
            notices.append(
                Notice(
                    "warning",
                    "constant",
                    ngettext(
                        "{names} never varies, and so tells the classes nothing.",
                        "{names} never vary, and so tell the classes nothing.",
                        len(constant),
                    ).format(names=listing(constant)),
                )
            )
        table = self.document.table
        if ids := [name for name in self.spec.predictors if names_rows(table, name)]:
            text = _(
                "{names} looks like a row number or an ID. If the rows are sorted by "
                "class, it gives the answer away."
            ).format(names=listing(ids))
            notices.append(Notice("warning" if self.document.receipt else "info", "id", text))
        if len(self.spec.predictors) > 2 and self.view.regions:
            notices.append(
                Notice(
                    "info",
                    "held",
                    _("The regions are drawn with the other predictors at their typical values."),
                )
            )
        return notices

    @cached_property
    def per_term(self) -> Sheet:
        """What each feature adds to each class's score."""
        weights = zip(self.model.features.names, self.model.scorer.weights.T.tolist(), strict=True)
        rows = tuple((Heading(name), tuple(line)) for name, line in weights)
        return Sheet(_("Weights"), tuple(map(Heading, self.classes)), rows)

    def per_model(self, keys: Iterable[str] | None = None) -> Sheet:
        scores = {HEADINGS[key]: value for key, value in self.validated.metrics.items()}
        return listed(_("Cross-validated"), scores, keys)

    def per_row(self) -> dict[str, Array]:
        found = super().per_row()
        return {"predicted": found.pop("value"), **found}

    def as_json(self) -> dict[str, Any]:
        methods = [
            {
                "name": method.name,
                **v.metrics,
                "seconds": v.seconds,
                "converged": v.converged,
            }
            for method, v in self.compared.items()
        ]
        baseline = judging.guessing(self.labels, len(self.classes)).metrics
        return {
            "classes": list(self.classes),
            "methods": methods,
            "largest_class": baseline,
            "confusion": self.validated.confusion.tolist(),
            **self.validated.areas,
        }

    def charts(self) -> list[Chart]:
        if not self.fit or len(self.classes) != 2:
            return []
        return [Thresholds(self.classes[1], self.validated.curves, self.validated.areas)]

    def how(self) -> list[str]:
        said = _("It was scored by stratified {k}-fold cross-validation.").format(k=self.folds)
        if not self.model.reads_text:
            return [said]
        tfidf = self.spec.options.tfidf
        return [
            _("Texts were represented by tf-idf weights.")
            if tfidf
            else _("Texts were represented by counts."),
            said,
        ]
