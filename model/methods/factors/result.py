"""Factors or principal components, evaluated on their rows."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from model.core import progress
from model.core.arrays import Array, Floats, thinned
from model.core.notices import Notice
from model.core.text.phrases import count, listing
from model.fitting.rows import Rows
from model.methods.factors.fit import Factored, Factors
from model.results.analysis import Analysis
from model.views.plane import NOTHING, grouped, scatter_within
from model.views.sheet import Entry, Heading, Sheet
from model.views.view import Axis, View

COMMUNALITY = Heading(
    "Communality", "The share of the column's variance that the factors account for.\nΣ loading²"
)
LOADING = "The correlation of the column with it."


class Factoring(Analysis):
    model: Factors | None
    factored: Factored | None = None

    def _response(self) -> Floats:
        return np.zeros(self.document.table.size)

    def _fit(self, rows: Rows, previous: Any) -> None:
        self.factored = self.method.fit(self.spec, rows, None)
        self.model = self.factored.model if self.factored else None

    @cached_property
    def scree(self) -> tuple[Floats, Floats]:
        """The eigenvalues; and those that unrelated columns would pass only one time in twenty."""
        assert self.factored and self.model
        width = len(self.factored.correlations)
        freedom = self.model.n - 1
        rng = np.random.default_rng(self.spec.seed)
        chance = []
        for _ in range(100 if width < 200 else 20):
            progress.report()
            # Bartlett's triangle has the cross-products of random rows, however many those are.
            root = np.tril(rng.normal(size=(width, min(width, freedom))), -1)
            np.fill_diagonal(root, np.sqrt(rng.chisquare(freedom - np.arange(root.shape[1]))))
            root /= np.linalg.norm(root, axis=1, keepdims=True)
            chance.append(np.linalg.eigvalsh(root @ root.T)[::-1])
        return np.linalg.eigvalsh(self.factored.correlations)[::-1].clip(min=0), np.quantile(
            chance, 0.95, axis=0
        )

    @cached_property
    def suggested(self) -> int:
        return int(np.argmin(np.append(self.scree[0] > self.scree[1], False)))

    @cached_property
    def view(self) -> View:
        model, rows = self.model, self.rows
        if not model:
            return NOTHING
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
            grouped(self, (Axis(model.names[0]), up), scores[0], y, None, ()),
            arrows=tuple(
                zip(model.standard.names, lengths.tolist(), heights.tolist(), strict=True)
            ),
            extent=((-reach, 1.3 * reach), (-reach, reach)),
            zero=lone,
        )

    @cached_property
    def equation(self) -> str:
        if not self.model:
            return ""
        return (
            f"{count(self.spec.k, 'component' if self.spec.method == 'pca' else 'factor')} of"
            f" {listing(self.model.standard.names, 3)}"
        )

    @property
    def _share(self) -> float:
        assert self.model
        return float(np.square(self.model.loadings).sum()) / len(self.model.loadings)

    @cached_property
    def remark(self) -> str:
        return f"{self._share:.0%} shared" if self.model else ""

    @cached_property
    def sentence(self) -> str:
        if not self.factored:
            return ""
        return (
            f"{'Together they account' if self.spec.k > 1 else 'It accounts'} for"
            f" {self._share:.0%} of the columns' variance. Parallel"
            f" analysis suggests keeping {self.suggested or 'none'}."
        )

    @cached_property
    def loadings(self) -> Sheet:
        assert self.model
        model = self.model
        columns = *(Heading(name, LOADING) for name in model.names), COMMUNALITY
        lines = np.column_stack([model.loadings, np.square(model.loadings).sum(axis=1)]).tolist()
        rows = tuple(
            (Heading(name), tuple[Entry, ...](line))
            for name, line in zip(model.standard.names, lines, strict=True)
        )
        return Sheet("Loadings", columns, rows, decimals=3, heat=len(model.names))

    @cached_property
    def brief(self) -> list[Sheet]:
        if not self.model:
            return []
        return [
            Sheet(
                "Column",
                (COMMUNALITY,),
                tuple((name, entries[-1:]) for name, entries in self.loadings.rows[:15]),
                decimals=3,
            )
        ]

    @cached_property
    def sheets(self) -> list[Sheet]:
        if not self.factored:
            return [self.loadings] if self.model else []
        columns = (
            Heading("Eigenvalue"),
            Heading("By chance", "The 95th percentile for unrelated columns."),
            Heading("Share"),
        )
        sizes, chance = self.scree
        rows = tuple(
            (
                Heading(str(place + 1)),
                (float(sizes[place]), float(chance[place]), float(sizes[place]) / len(sizes)),
            )
            for place in range(min(len(sizes), 20))
        )
        return [self.loadings, Sheet("Principal component", columns, rows, decimals=3)]

    def findings(self) -> list[Notice]:
        return list(self.factored.notices) if self.factored else []

    def per_row(self) -> dict[str, Array]:
        assert self.rows and self.model
        return self.model.apply(self.rows.columns, len(self.rows))

    def as_json(self) -> dict[str, Any]:
        variables = [
            {"name": name.label, "loadings": list(entries[:-1]), "communality": entries[-1]}
            for name, entries in self.loadings.rows
        ]
        return {
            "variables": variables,
            "eigenvalues": self.scree[0].tolist(),
            "suggested": self.suggested,
        }
