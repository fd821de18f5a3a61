"""A fitted classifier, reduced to plain numbers: a score for each class, the highest winning."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from model.core.arrays import Array, Floats
from model.core.translation import _
from model.fitting.forms import Program, categories_of, factors_of
from model.fitting.model import Model
from model.fitting.rows import Columns
from model.methods.classifiers.features import WORD, Features, Matrix, Measurements, Vocabulary


@dataclass(frozen=True)
class Scorer:
    weights: Floats  # a row for each class
    biases: Floats
    squares: Floats | None = None  # the weights of the squared features, in Gaussian naive Bayes
    chances: bool = False  # whether the scores are logarithms of chances
    converged: bool = True

    def scores(self, matrix: Matrix) -> Floats:
        """By einsum, as BLAS may round a row differently beside other rows."""
        if not isinstance(matrix, np.ndarray):
            return matrix @ self.weights.T + self.biases
        scores = np.einsum("ij,kj->ik", matrix, self.weights) + self.biases
        return (
            scores
            if self.squares is None
            else scores + np.einsum("ij,kj->ik", matrix * matrix, self.squares)
        )


@dataclass(frozen=True)
class Classifier(Model):
    verdict = "value"

    classes: tuple[str, ...]
    features: Features
    scorer: Scorer

    def is_whole(self) -> bool:
        features, scorer = self.features, self.scorer
        if isinstance(features, Measurements):
            width = len(features.encoder.products) - 1
            sound = (
                features.encoder.is_whole(
                    {name: self.inputs[name] for name in self.spec.predictors}
                )
                and features.means.shape == features.spreads.shape == (width,)
                and bool(features.spreads.all())
            )
        else:
            width = len(features.terms)
            sound = (
                self.spec.predictors == [features.column]
                and self.inputs[features.column].kind == "text"
            )
            sound = (
                sound
                and scorer.squares is None
                and (features.idf is None or features.idf.shape == (width,))
            )
        shape = len(self.classes), width
        squares = scorer.squares is None or scorer.squares.shape == shape
        return (
            sound
            and squares
            and len(self.classes) > 1
            and scorer.weights.shape == shape
            and scorer.biases.shape == shape[:1]
        )

    def scores(self, columns: Columns, size: int) -> Floats:
        matrix, usable = self.features.matrix(columns, size)
        return np.where(usable[:, None], self.scorer.scores(matrix), np.nan)

    def apply(self, columns: Columns, size: int) -> dict[str, Array]:
        scores = self.scores(columns, size)
        winners = np.where(np.isnan(scores[:, 0]), -1, scores.argmax(axis=1))
        found = {"value": np.array([*self.classes, None], object)[winners]}
        if self.scorer.chances:
            odds = np.exp(scores - scores.max(axis=1, keepdims=True))
            chances = (odds / odds.sum(axis=1, keepdims=True)).T
            return found | {f"chance[{n}]": c for n, c in zip(self.classes, chances, strict=True)}
        return found | {"margin": np.diff(np.sort(scores)[:, -2:])[:, 0]}

    def headings(self) -> dict[str, str]:
        chances = {f"chance[{n}]": _("chance of {name}").format(name=n) for n in self.classes}
        sureness = chances if self.scorer.chances else {"margin": _("margin")}
        return {"value": self.spec.response_label, **sureness}

    def heights(self, said: Mapping[str, Array]) -> tuple[str, tuple[str, ...], Floats]:
        if self.scorer.chances:
            return _("chance"), self.classes, np.array([said[f"chance[{n}]"] for n in self.classes])
        leads = [np.where(said["value"] == name, said["margin"], 0.0) for name in self.classes]
        return _("margin"), self.classes, np.array(leads)

    @property
    def reads_text(self) -> bool:
        return isinstance(self.features, Vocabulary)

    def program(self) -> Program:
        features, scorer = self.features, self.scorer
        constants = {
            "CLASSES": self.classes,
            "BIASES": scorer.biases.tolist(),
            "WEIGHTS": scorer.weights.tolist(),
        }
        pairs = "features.items()" if self.reads_text else "enumerate(features)"
        weight = "WEIGHTS[k][place]"
        if scorer.squares is not None:
            constants["SQUARES"] = scorer.squares.tolist()
            weight = f"({weight} + value * SQUARES[k][place])"
        lines = (
            "scores = list(BIASES)",
            f"for place, value in {pairs}:",
            "    for k in range(len(CLASSES)):",
            f"        scores[k] += value * {weight}",
            "return CLASSES[scores.index(max(scores))]",
        )
        returns = "The likeliest of CLASSES"
        if isinstance(features, Vocabulary):
            constants |= {
                "TERMS": {term: place for place, term in enumerate(features.terms)},
                "RARITY": None if features.idf is None else features.idf.tolist(),
                "WORD": WORD.pattern if features.tokens == "words" else None,
            }
            return Program(returns, constants, lines, reads_text=True)
        encoder = features.encoder
        columns = (factors_of(encoder, product) for product in encoder.products[1:])
        scaled = zip(columns, features.means.tolist(), features.spreads.tolist(), strict=True)
        return Program(returns, constants, lines, tuple(scaled), categories_of(encoder))

    def leanings(self) -> Floats:
        """How much each feature speaks for each class, against the likeliest other."""
        weights = self.scorer.weights
        ordered = np.sort(weights, axis=0)
        return weights - np.where(weights == ordered[-1], ordered[-2], ordered[-1])

    def evidence(self, columns: Columns) -> list[tuple[str, float]]:
        """What each term of one text adds for the winning class, against the runner-up."""
        if not isinstance(self.features, Vocabulary):
            return []
        matrix, _usable = self.features.matrix(columns, 1)
        second, first = np.argsort(self.scorer.scores(matrix)[0], kind="stable")[-2:]
        shares = (
            matrix.data * (self.scorer.weights[first] - self.scorer.weights[second])[matrix.indices]
        )
        return [
            (self.features.terms[matrix.indices[place]], float(shares[place]))
            for place in np.argsort(-np.abs(shares))
        ]
