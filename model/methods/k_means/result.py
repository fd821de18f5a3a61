"""Clusters, evaluated on their rows."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from model.core.arrays import Array, Floats
from model.core.notices import Notice
from model.core.text.kinds import Kind
from model.core.text.numbers import SECONDS_A_DAY, rounded, value_text
from model.core.text.phrases import listing
from model.core.translation import _, ngettext
from model.fitting.method import Method
from model.methods.k_means.fit import (
    FEWEST_STARTS,
    MOST_STARTS,
    TRANSFER_ROWS,
    Clustered,
    Clusters,
    best_run,
    fit,
    inertia_of,
    lloyd,
    nearest,
    transfers,
)
from model.methods.k_means.silhouette import Silhouettes
from model.results.analysis import Analysis
from model.results.result import Stepping
from model.results.structure import HowMany, Structure
from model.views.charts import Chart, Elbow
from model.views.plane import NOTHING, grouped, plane, scatter_within
from model.views.sheet import Entry, Heading, Sheet, listed
from model.views.steps import Step, Steps
from model.views.view import Axis, Points, View

MOST_K = 10
SAMPLED_ROWS = 2_000
INERTIA = Heading(
    _("Inertia"),
    _("The sum of squared distances to the nearest centre, in standard deviations."),
    "inertia",
)
SILHOUETTE = Heading(
    _("Silhouette"),
    _("From −1 to 1: how much nearer rows are to their own cluster than to the next."),
)


class Clustering(Structure, Stepping):
    command = "cluster"
    model: Clusters
    fit: Clustered | None

    @classmethod
    def view_for(cls, analysis: Analysis) -> View:
        return plane(analysis.drawn, None, (), None, analysis.model) or NOTHING

    @cached_property
    def _matrix(self) -> Floats:
        assert self.training
        return self.model.standard.matrix(self.training.columns)

    @cached_property
    def _sample(self) -> Floats:
        assert self.training
        return self.model.standard.matrix(self.training.sample(SAMPLED_ROWS).columns)

    @cached_property
    def labels(self) -> Array:
        return nearest(self._matrix, self.model.centres)

    @cached_property
    def sizes(self) -> list[int]:
        return np.bincount(self.labels, minlength=self.spec.options.k).tolist()

    @cached_property
    def inertia(self) -> float:
        return inertia_of(self._matrix, self.model.centres, self.labels)

    @cached_property
    def choices(self) -> Floats:
        """Rows of k, inertia and silhouette, to choose k by. Many rows are sampled."""
        sample, found = self._sample, []
        silhouettes = Silhouettes(sample)
        for k in range(
            1, min(max(MOST_K, self.spec.options.k), len(np.unique(sample, axis=0)), 30) + 1
        ):
            starts = MOST_STARTS if k == self.spec.options.k else FEWEST_STARTS
            _start, centres, inertia = best_run(sample, k, self.spec.seed, most_starts=starts)
            apart = silhouettes.mean(nearest(sample, centres))
            found.append([k, inertia * len(self._matrix) / len(sample), apart])
        return np.array(found)

    @cached_property
    def _axes(self) -> Floats:
        """The two directions in which the rows spread most."""
        return np.linalg.svd(self._sample, full_matrices=False)[2][:2].T

    @cached_property
    def view(self) -> View:
        model, rows = self.model, self.rows
        if rows is None:
            flat = self.view_for(self)
            return self._with_centres(flat, model.centres) if self._is_plane else flat
        matrix = self._matrix if rows is self.training else model.standard.matrix(rows.columns)
        groups = self.labels if rows is self.training else nearest(matrix, model.centres)
        names = tuple(str(place + 1) for place in range(self.spec.options.k))
        if self._is_plane:
            view = plane(self.drawn, groups, names, "cluster", model)
            assert view
        elif matrix.shape[1] == 1:
            axes = (
                Axis(model.standard.names[0], rows.kinds[model.standard.names[0]]),
                Axis("", "text", levels=("",)),
            )
            view = grouped(
                self.drawn,
                axes,
                np.asarray(rows.columns[axes[0].title]),
                scatter_within(rows.ids),
                groups,
                names,
                "cluster",
            )
        else:
            x, y = (matrix @ self._axes).T
            view = grouped(
                self.drawn,
                (Axis(_("first principal component")), Axis(_("second component"))),
                x,
                y,
                groups,
                names,
                "cluster",
            )
        return self._with_centres(view, model.centres)

    @property
    def _is_plane(self) -> bool:
        return bool(len(self.model.standard.names) == len(self.spec.predictors) == 2)

    def _with_centres(self, view: View, centres: Floats) -> View:
        standard = self.model.standard
        if not self._is_plane:
            flat = (
                np.column_stack([centres * standard.spreads + standard.means, centres * 0])
                if centres.shape[1] == 1
                else centres @ self._axes
            )
            return replace(view, centres=flat)

        def regions(x: Floats, y: Floats) -> Floats:
            places = standard.matrix(dict(zip(standard.names, (x, y), strict=True)))
            return 2 * places @ centres.T - np.square(centres).sum(axis=1)

        return replace(view, centres=centres * standard.spreads + standard.means, regions=regions)

    @cached_property
    def equation(self) -> str:
        return ngettext(
            "{n:,} cluster of {names}", "{n:,} clusters of {names}", self.spec.options.k
        ).format(n=self.spec.options.k, names=listing(self.model.standard.names, 3))

    @cached_property
    def remark(self) -> str:
        return _("inertia {inertia}").format(inertia=rounded(self.inertia, 3)) if self.fit else ""

    @cached_property
    def sentence(self) -> str:
        if not self.fit:
            return ""
        share = 1 - self.inertia / self._matrix.size
        return _(
            "The clusters account for {share:.0%} of the spread. k-means finds "
            "clusters in any data, so see the silhouette before trusting them."
        ).format(share=share)

    @cached_property
    def profile(self) -> Sheet:
        standard, inputs = self.model.standard, self.model.inputs
        found = self.model.centres * standard.spreads + standard.means
        means = np.where(np.abs(found) > 1e-12 * standard.spreads, found, 0.0).T.tolist()
        rows: list[tuple[Heading, tuple[Entry, ...]]] = (
            [(Heading(_("Rows")), tuple(map(float, self.sizes)))] if self.fit else []
        )
        for name, line in zip(standard.names, means, strict=True):
            kind = inputs[name].kind
            rows.append(
                (
                    Heading(name),
                    tuple(mean if kind == "number" else _mean_text(mean, kind) for mean in line),
                )
            )
        return Sheet(
            _("Cluster means"),
            tuple(Heading(str(place + 1)) for place in range(self.spec.options.k)),
            tuple(rows),
            digits=3,
        )

    def in_brief(self) -> list[Sheet]:
        if not self.fit or self.spec.options.k <= 3:
            return [self.profile]
        return [
            Sheet(
                _("Cluster"),
                (Heading(_("Rows")),),
                tuple(
                    (Heading(str(place + 1)), (float(size),))
                    for place, size in enumerate(self.sizes[:20])
                ),
            )
        ]

    def in_full(self) -> list[Sheet]:
        if not self.fit:
            return self.brief
        rows = tuple(
            (Heading(f"k = {k:.0f}"), (inertia, apart if apart == apart else ""))
            for k, inertia, apart in self.choices.tolist()
        )
        return [self.profile, Sheet(_("Choosing k"), (INERTIA, SILHOUETTE), rows)]

    @cached_property
    def per_term(self) -> Sheet:
        return replace(self.profile, rows=self.profile.rows[-len(self.model.standard.names) :])

    def per_model(self, keys: Iterable[str] | None = None) -> Sheet:
        return listed(_("Fit"), {INERTIA: self.inertia}, keys)

    def per_row(self) -> dict[str, Array]:
        return {"cluster": super().per_row()["value"]}

    def step_charts(self) -> list[Chart]:
        return self.charts()

    def charts(self) -> list[Chart]:
        return [Elbow(self.choices, self.spec.options.k)] if self.fit else []

    def as_json(self) -> dict[str, Any]:
        standard = self.model.standard
        centres = [
            dict(zip(standard.names, line, strict=True))
            for line in (self.model.centres * standard.spreads + standard.means).tolist()
        ]
        return {"inertia": self.inertia, "sizes": self.sizes, "centres": centres}

    def trace(self) -> Steps:
        """Lloyd's two steps in turn, from the start that gave the best fit."""
        assert self.fit and self.training
        rows, view = self.training.sample(3_000), self.view
        places = view.points.places(rows.ids)
        matrix = self.fit.model.standard.matrix(rows.columns)
        centres, labels = self.fit.start, None
        stages: list[tuple[Floats, Array | None, str]] = [
            (
                centres,
                None,
                _("The centres start on a few of the points, chosen to lie far apart."),
            )
        ]
        for joined, means in lloyd(matrix, centres):
            moved = len(joined) if labels is None else int(np.count_nonzero(joined != labels))
            if not moved:
                break
            stages.append(
                (
                    centres,
                    joined,
                    ngettext(
                        "Each point joins its nearest centre: {n:,} changes cluster.",
                        "Each point joins its nearest centre: {n:,} change cluster.",
                        moved,
                    ).format(n=moved),
                )
            )
            stages.append((means, joined, _("Each centre moves to the mean of its points.")))
            centres, labels = means, joined
        rounds = len(stages) // 2
        if labels is not None and len(matrix) <= TRANSFER_ROWS:
            joined, means = transfers(matrix, labels, centres)
            if moved := int(np.count_nonzero(joined != labels)):
                words = _(
                    "Last, single points are tried in other clusters: {moved:,} can do better."
                ).format(moved=moved)
                stages.append((centres := means, labels := joined, words))
        stages.append((centres, labels, _("No point changes cluster, so it is done.")))

        def at(step: int) -> Step:
            centres, labels, words = stages[step]
            own = view.points
            points = Points(
                rows.ids,
                own.x[places],
                own.y[places],
                own.roles[places],
                None,
                labels,
                1 if labels is None else self.spec.options.k,
            )
            return Step(step, self._with_centres(replace(view, points=points), centres), words)

        notice = Notice(
            "info",
            "settled",
            ngettext(
                "k-means settled after {n:,} round.",
                "k-means settled after {n:,} rounds.",
                rounds,
            ).format(n=rounds),
        )
        return Steps(len(stages) - 1, at, notice, arrives=True, seconds_a_step=0.9)


K_MEANS = Method(
    "k-means",
    _("k-means clusters"),
    _("k-means on standardised columns, keeping the best of several starts"),
    fit,
    Clusters,
    Clustering,
    HowMany,
    frozenset(),
    is_random=True,
    start=lambda spec, table: spec.changed(k=3),
)


def _mean_text(days: float, kind: Kind) -> str:
    """A date to the day, and a time to the second."""
    step = 1 if kind == "date" else SECONDS_A_DAY
    return value_text(round(days * step) / step, kind)
