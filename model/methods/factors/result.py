"""Factors or principal components, evaluated on their rows."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from model.core import progress
from model.core.arrays import Floats, thinned
from model.core.text.phrases import listing
from model.core.translation import _, ngettext
from model.data.table import Table
from model.document.choosing import continuous
from model.fitting.method import Method
from model.fitting.spec import Spec, plain_term
from model.methods.factors.fit import (
    ComponentOptions,
    Factored,
    FactorOptions,
    Factors,
    fit_components,
    fit_factors,
)
from model.results.analysis import Analysis
from model.results.structure import Structure
from model.views.charts import Chart, Scree
from model.views.plane import NOTHING, grouped, scatter_within
from model.views.sheet import Entry, Heading, Sheet, listed
from model.views.view import Axis, View

COMMUNALITY = Heading(
    _("Communality"),
    _("The share of the column's variance that the factors account for.\nΣ loading²"),
    "communality",
)
LOADING = _("The correlation of the column with it.")


class Factoring(Structure):
    command = "factors"
    model: Factors
    fit: Factored | None

    @classmethod
    def view_for(cls, analysis: Analysis) -> View:
        return NOTHING

    @cached_property
    def scree(self) -> tuple[Floats, Floats]:
        """The eigenvalues; and those that unrelated columns would pass only one time in twenty."""
        assert self.fit
        width = len(self.fit.correlations)
        freedom = self.model.n - 1
        rng = np.random.default_rng(self.spec.seed)
        chance = []
        for _draw in range(100 if width < 200 else 20):
            progress.report()
            # Bartlett's triangle has the cross-products of random rows, however many those are.
            root = np.tril(rng.normal(size=(width, min(width, freedom))), -1)
            np.fill_diagonal(root, np.sqrt(rng.chisquare(freedom - np.arange(root.shape[1]))))
            root /= np.linalg.norm(root, axis=1, keepdims=True)
            chance.append(np.linalg.eigvalsh(root @ root.T)[::-1])
        return np.linalg.eigvalsh(self.fit.correlations)[::-1].clip(min=0), np.quantile(
            chance, 0.95, axis=0
        )

    @cached_property
    def suggested(self) -> int:
        return int(np.argmin(np.append(self.scree[0] > self.scree[1], False)))

    @cached_property
    def view(self) -> View:
        model, rows = self.model, self.rows
        scores = list(model.apply(rows.columns, len(rows)).values()) if rows else [np.zeros(0)] * 2
        reach = float(np.quantile(np.abs(thinned(scores[0], 100_000)), 0.98)) if rows else 1.0
        heights: Floats
        if lone := len(model.names) == 1:  # the arrows are stacked above a strip of the rows
            up = Axis("", "text", levels=("",))
            y = scatter_within(rows.ids) * 0.6 - 0.35 if rows else scores[1]
            heights = np.linspace(0.5, -0.08, len(model.loadings))
        else:
            up, y, heights = Axis(model.names[1]), scores[1], model.loadings[:, 1] * reach
        lengths = model.loadings[:, 0] * reach
        return replace(
            grouped(self.drawn, (Axis(model.names[0]), up), scores[0], y, None, ()),
            arrows=tuple(
                zip(model.standard.names, lengths.tolist(), heights.tolist(), strict=True)
            ),
            extent=((-reach, 1.3 * reach), (-reach, reach)),
            zero=lone,
        )

    @cached_property
    def equation(self) -> str:
        columns = listing(self.model.standard.names, 3)
        return self.spec.options.headline().format(k=self.spec.options.k, columns=columns)

    @property
    def _share(self) -> float:
        return float(np.square(self.model.loadings).sum()) / len(self.model.loadings)

    @cached_property
    def remark(self) -> str:
        return _("{share:.0%} shared").format(share=self._share)

    @cached_property
    def sentence(self) -> str:
        if not self.fit:
            return ""
        return (
            ngettext(
                "It accounts for {share:.0%} of the columns' variance.",
                "Together they account for {share:.0%} of the columns' variance.",
                self.spec.options.k,
            ).format(share=self._share)
            + " "
            + (
                _("Parallel analysis suggests keeping {k}.").format(k=self.suggested)
                if self.suggested
                else _("Parallel analysis suggests keeping none.")
            )
        )

    @cached_property
    def per_term(self) -> Sheet:
        model = self.model
        columns = *(Heading(name, LOADING) for name in model.names), COMMUNALITY
        lines = np.column_stack([model.loadings, np.square(model.loadings).sum(axis=1)]).tolist()
        rows = tuple(
            (Heading(name), tuple[Entry, ...](line))
            for name, line in zip(model.standard.names, lines, strict=True)
        )
        return Sheet(_("Loadings"), columns, rows, decimals=3, heat=len(model.names))

    def in_brief(self) -> list[Sheet]:
        return [
            Sheet(
                _("Column"),
                (COMMUNALITY,),
                tuple((name, entries[-1:]) for name, entries in self.per_term.rows[:15]),
                decimals=3,
            )
        ]

    def in_full(self) -> list[Sheet]:
        if not self.fit:
            return [self.per_term]
        columns = (
            Heading(_("Eigenvalue")),
            Heading(_("By chance"), _("The 95th percentile for unrelated columns.")),
            Heading(_("Share")),
        )
        sizes, chance = self.scree
        rows = tuple(
            (
                Heading(str(place + 1)),
                (float(sizes[place]), float(chance[place]), float(sizes[place]) / len(sizes)),
            )
            for place in range(min(len(sizes), 20))
        )
        return [self.per_term, Sheet(_("Principal component"), columns, rows, decimals=3)]

    def per_model(self, keys: Iterable[str] | None = None) -> Sheet:
        return listed(_("Fit"), {Heading(_("Share"), key="share"): self._share}, keys)

    def charts(self) -> list[Chart]:
        return [Scree(*self.scree)] if self.fit else []

    def as_json(self) -> dict[str, Any]:
        variables = [
            {"name": name.label, "loadings": list(entries[:-1]), "communality": entries[-1]}
            for name, entries in self.per_term.rows
        ]
        return {
            "variables": variables,
            "eigenvalues": self.scree[0].tolist(),
            "suggested": self.suggested,
        }


class CommonFactors(Factoring):
    def how(self) -> list[str]:
        rotated = self.spec.options.rotate and self.spec.options.k > 1
        return super().how() + [_("The factors were rotated by varimax.")] * rotated


def _start_factors(spec: Spec, table: Table) -> Spec:
    """One factor needs three columns, and two need five."""
    names = spec.predictors
    names = names if len(names) >= 3 else max(names, continuous(table)[:30], key=len)
    return spec.changed(terms=tuple(map(plain_term, names)), k=1 + (len(names) >= 5))


FACTORS = Method(
    "factors",
    _("Factor analysis"),
    _("maximum-likelihood factor analysis of standardised columns"),
    fit_factors,
    Factors,
    CommonFactors,
    FactorOptions,
    frozenset(),
    is_random=True,
    start=_start_factors,
)
PCA = Method(
    "pca",
    _("Principal components"),
    _("principal component analysis of standardised columns"),
    fit_components,
    Factors,
    Factoring,
    ComponentOptions,
    frozenset(),
    is_random=True,
    start=lambda spec, table: spec.changed(k=min(max(len(spec.predictors), 1), 2)),
)
