"""Classes on the canvas: regions of a plane, or else each row's margin."""

from dataclasses import replace

import numpy as np

from model.core.arrays import Floats
from model.core.translation import _
from model.methods.classifiers.features import Matrix
from model.methods.classifiers.model import Classifier
from model.views.plane import Drawn, plane, strip
from model.views.view import View


def class_view(
    drawn: Drawn, classes: tuple[str, ...], model: Classifier | None, matrix: Matrix | None
) -> View:
    """`matrix` holds the rows' features, if they are already known."""
    rows, spec = drawn.rows, drawn.spec
    groups = None if rows is None else rows.y.astype(np.int64)
    response = spec.columns[0] if spec.response else None
    if flat := plane(drawn, groups, classes, response, model):

        def regions(x: Floats, y: Floats) -> Floats:
            assert model
            given = dict(zip(spec.predictors, (x, y), strict=False))
            return model.scores(model.held(len(x), given), len(x))

        return replace(
            flat,
            regions=regions if model else None,
            margins=bool(model and not model.scorer.chances),
            pen=response if flat.x_axis.column and flat.y_axis.column else None,
        )
    if rows is None or groups is None:
        return strip(drawn, None, None, classes, "")
    margins = np.zeros(len(rows))
    if model:
        scorer = model.scorer
        scores = model.scores(rows.columns, len(rows)) if matrix is None else scorer.scores(matrix)
        own = np.take_along_axis(scores, groups[:, None], 1)[:, 0]
        np.put_along_axis(scores, groups[:, None], -np.inf, 1)
        margins = own - scores.max(axis=1)
        margins = np.arcsinh(margins) if scorer.chances else margins
    title = _("← taken for another class   ·   sure of its own class →")
    return strip(drawn, margins, groups, classes, title)
