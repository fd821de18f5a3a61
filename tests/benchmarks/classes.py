"""Classifiers: the five compared on text, and their regions under a drag."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline

from model.data.table import Table
from model.document.document import Document
from model.methods.classifiers.features import words
from model.methods.classifiers.five import FIVE
from model.methods.registry import METHODS
from model.results.analysing import analyse
from tests.benchmarks import window
from tests.benchmarks.timing import MEGABYTES, median_seconds, report, run_python
from tests.helpers import spec_of

PEAK = (
    MEGABYTES
    + """
from tests.benchmarks.classes import analyse, corpus
analyse(corpus(100_000)).compared
print(megabytes("VmHWM"))
"""
)


def corpus(documents):
    """Words drawn by Zipf's law, some of them shifted by the class."""
    rng = np.random.default_rng(documents)
    labels = rng.integers(4, size=documents)
    ranks = rng.zipf(1.15, (documents, 35)) % 60_000
    ranks += (ranks > 30) * (rng.random(ranks.shape) < 0.25) * labels[:, None] * 100_000
    texts = np.array([" ".join(f"w{rank}" for rank in row) for row in ranks.tolist()], object)
    return Document(
        Table.of({"text": texts, "label": labels}),
        (spec_of("label", "text", method="naive-bayes"),),
    )


def run():
    document, found = corpus(10_000), {}
    texts, labels = document.table.values("text"), document.table.values("label")

    def pipelines():
        for name in [method.key for method in FIVE]:
            steps = (
                TfidfVectorizer(analyzer=words, sublinear_tf=True),
                METHODS[name].options().unfitted(0, True),
            )
            found[name] = cross_val_score(
                make_pipeline(*steps),
                texts,
                labels,
                cv=StratifiedKFold(5, shuffle=True, random_state=0),
            ).mean()

    report(
        "five classifiers, five folds, 10,000 texts",
        median_seconds(lambda: analyse(document).compared, 3),
        "five pipelines",
        median_seconds(pipelines, 1),
    )
    gaps = [
        verdicts.metrics["accuracy"] - found[name]
        for name, verdicts in analyse(document).compared.items()
    ]
    print(f"   accuracy against theirs: {min(gaps):+.3f} to {max(gaps):+.3f}")
    report("   peak memory at 100,000 texts", float(run_python("-c", PEAK)), unit="MB")
    _, app = window.start()
    columns = window.cloud(500)
    columns["kind"] = np.where(
        columns["y"] + np.random.default_rng(0).normal(size=500) > 5, "A", "B"
    )
    for name in [method.key for method in FIVE]:
        window.load(app, columns, spec_of("kind", "x", "y", method=name))
        report(f"drag step among 500 points, {name}", window.drag_seconds(app))
    app.close()
