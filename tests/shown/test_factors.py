"""What factor analysis and principal components show."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from statsmodels.multivariate.factor import Factor

from tests.shown.asking import grid, layers, legend, points, titles
from tests.shown.notation import last_line, worked_out
from tests.shown.samples import standardised


@pytest.fixture
def marks():
    rng = np.random.default_rng(4)
    loadings = [[0.9, 0.8, 0.7, 0.2, 0.1, 0], [0, 0.1, -0.2, 0.7, 0.6, 0.6]]
    values = rng.normal(size=(60, 2)) @ loadings + rng.normal(0, 0.5, (60, 6))
    return pd.DataFrame(values.round(3), columns=[*"abcdef"])


def test_loadings_are_correlations_with_the_scores_that_are_drawn(app, ask, marks):
    ours = ask("factors", marks, "-k", 2, "--method", "pca").show(app)
    sizes, axes = np.linalg.eigh(marks.corr())
    figure, tab = ours.figure, app.tab("Loadings")
    table, scores = grid(tab.table), np.c_[points(figure).x, points(figure).y]
    assert np.abs(scores) == approx(np.abs(standardised(marks) @ axes / sizes**0.5)[:, :-3:-1])
    loadings = np.corrcoef(marks.T, scores.T)[:6, 6:]
    assert titles(figure) == ("Component 1", "Component 2") and table.labels == list(marks)
    assert np.transpose([table.column(name) for name in titles(figure)]) == approx(loadings)
    shared = np.square(loadings).sum(axis=1)
    assert table.column("Communality") == approx(shared)
    assert grid(app.sheets[0]).column("Communality") == approx(shared)
    formula = last_line(table.tips["Communality"])
    assert worked_out(formula, {"loading": loadings[0]}) == approx(shared[0])
    assert np.array([each["loadings"] for each in ours.json["variables"]]) == approx(loadings)
    assert tab.table.texts()[3][1:] == [
        f"{value:.3f}".replace("-", "−") for value in (*loadings[2], shared[2])
    ]
    names, *ends = zip(*layers(figure, "NamedArrows")[0].arrows, strict=True)
    enlarged = np.transpose(ends) / loadings
    assert list(names) == list(marks) and enlarged == approx(abs(enlarged[0, 0]))
    share = f"{sizes[-2:].sum() / 6:.0%}"
    assert figure.title == f"2 components of a, b, c and 3 more     {share} shared"
    assert ours.json["sentence"] == (
        f"Together they account for {share} of the columns' variance. Parallel analysis suggests"
        " keeping 2."
    )
    assert layers(tab.scree.figure, "Marks")[0].y == approx(sizes[::-1])


def test_factors_share_what_statsmodels_says(ask, marks):
    ours, theirs = ask("factors", marks, "-k", 2), Factor(marks, 2, method="ml").fit()
    table = ours.sheet("Loadings")
    assert table.columns == ["Factor 1", "Factor 2", "Communality"]
    assert table.column("Communality") == approx(theirs.communality, abs=1e-3)
    assert np.square(table.column("Factor 1")).sum() > np.square(table.column("Factor 2")).sum()
    assert f"{theirs.communality.mean():.0%} of the columns' variance" in ours.json["sentence"]


def test_the_scree_plot_sets_the_eigenvalues_against_the_95th_percentile_of_chance(ask, marks):
    sizes = np.linalg.eigvalsh(marks.corr())[::-1]
    answers = [ask("factors", marks, "-k", 2, "--method", "pca", "--seed", n) for n in range(6)]
    tables = [each.sheet("Principal component") for each in answers]
    ours, table = answers[0], tables[0]
    assert table.labels == [*"123456"] and "95th percentile" in table.tips["By chance"]
    assert table.column("Eigenvalue") == ours.json["eigenvalues"] == approx(sizes)
    assert table.column("Share") == approx(sizes / 6) and ours.json["suggested"] == 2

    noise = np.random.default_rng(1).normal(size=(4000, 60, 6))
    noise = (noise - noise.mean(1, keepdims=True)) / noise.std(1, keepdims=True)
    by_chance = np.linalg.eigvalsh(noise.transpose(0, 2, 1) @ noise / 60)[:, ::-1]
    passed = np.mean([by_chance > each.column("By chance") for each in tables])
    assert passed == approx(0.055, abs=0.02)  # a percentile of 100 draws lies a little low

    figure = ours.plots["Scree plot with parallel analysis"]
    paths = {path.ink: path for path in layers(figure, "Path")}
    assert titles(figure) == ("component", "eigenvalue")
    for name, column in {"the data": "Eigenvalue", "by chance": "By chance"}.items():
        path = paths[legend(figure)[name]]
        assert list(path.x) == [1, 2, 3, 4, 5, 6] and list(path.y) == table.column(column)


def test_one_component_has_its_scores_and_loadings_along_one_axis(ask, marks):
    ours = ask("factors", marks, "-k", 1, "--method", "pca")
    loadings = np.corrcoef(points(ours.figure).x, marks.T)[0, 1:]
    lengths = np.array([x for _, x, _ in layers(ours.figure, "NamedArrows")[0].arrows])
    assert ours.sheet("Loadings").column("Component 1") == approx(loadings)
    assert lengths / np.abs(lengths).max() == approx(loadings / np.abs(loadings).max())
    assert ours.json["sentence"].startswith(f"It accounts for {np.mean(loadings**2):.0%} of")
