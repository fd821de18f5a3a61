"""What a classifier sees of a row: standardised measurements, or the terms of a text."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from model.core import progress
from model.core.arrays import Array, Floats, Mask, thinned
from model.core.notices import Refusal
from model.core.translation import _
from model.data.categories import Categories
from model.fitting.encoder import Encoder
from model.fitting.rows import Columns, Rows
from model.fitting.spec import Spec

Matrix = Any  # dense for measurements, sparse for text
Tokens = Literal["words", "characters"]

# A word runs up to a space or a mark of punctuation, so accents and vowel signs stay in it.
MARKS = "!-/:-@\\[-`{-¿×÷\u2000-\u2bff\u3000-\u3003\u3008-\u301f"
WORD = re.compile(f"[^\\s{MARKS}]+|[!?£$€%]")
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def words(text: str) -> list[str]:
    return WORD.findall(_normal(text))


def characters(text: str) -> list[str]:
    """Runs of one to three, for scripts that put no spaces between words."""
    text = " ".join(_normal(text).split())
    return [
        text[start : start + length]
        for length in (1, 2, 3)
        for start in range(len(text) - length + 1)
    ]


SPLITTERS: dict[Tokens, Callable[[str], list[str]]] = {"words": words, "characters": characters}


@dataclass(frozen=True)
class Measurements:
    encoder: Encoder
    means: Floats
    spreads: Floats

    @property
    def names(self) -> list[str]:
        return [self.encoder.name(product) for product in self.encoder.products[1:]]

    def matrix(self, columns: Columns, size: int) -> tuple[Matrix, Mask]:
        """The features, and which rows have them all."""
        design = self.encoder.design(columns, size)
        with np.errstate(all="ignore"):
            matrix = (design.block(slice(0, size))[1:].T - self.means) / self.spreads
        usable = np.asarray(np.isfinite(design.values).all(axis=0))
        matrix[~usable] = 0
        return np.ascontiguousarray(matrix), usable


@dataclass(frozen=True)
class Vocabulary:
    column: str
    tokens: Tokens
    terms: tuple[str, ...]
    idf: Floats | None  # None for plain counts

    @property
    def names(self) -> list[str]:
        return list(self.terms)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {term: place for place, term in enumerate(self.terms)}

    def matrix(self, columns: Columns, size: int) -> tuple[Matrix, Mask]:
        texts = columns[self.column]
        assert isinstance(texts, Categories)
        used, rows = np.unique(texts.codes, return_inverse=True)
        counts = _count(
            [texts.levels[code] if code >= 0 else "" for code in used.tolist()],
            self.tokens,
            self._places,
            grow=False,
        )
        return _weighted(counts, self.idf)[rows], texts.codes >= 0


Features = Measurements | Vocabulary


class Source:
    """The training rows, read once. Features can then be learnt from any part alone."""

    def __init__(self, spec: Spec, rows: Rows) -> None:
        self.spec, self.rows = spec, rows
        self.text = text_column(spec, rows)
        if self.text:
            texts = rows.columns[self.text]
            assert isinstance(texts, Categories)
            sample = "".join(thinned(np.array(texts.levels, object), 300))
            unspaced = len(UNSPACED.findall(sample)) > len(sample) / 5
            self._tokens: Tokens = spec.options.tokens or ("characters" if unspaced else "words")
            places: dict[str, int] = {}
            self._counts = _count(list(texts.levels), self._tokens, places, grow=True)[texts.codes]
            self._terms = np.array(list(places), object)
            if not places:
                raise Refusal(_("The texts in “{text}” hold no words.").format(text=self.text))
        elif not spec.terms:
            raise Refusal(_("Choose the measurements, or the text, to classify by."))

    def learn(self, part: Mask) -> tuple[Features, Matrix]:
        """Features learnt from `part`, and every row in those terms."""
        if self.text:
            documents = np.bincount(self._counts[part].indices, minlength=len(self._terms))
            kept = np.flatnonzero(documents)
            idf = (
                np.log((1 + part.sum()) / (1 + documents[kept])) + 1
                if self.spec.options.tfidf
                else None
            )
            return Vocabulary(self.text, self._tokens, tuple(self._terms[kept]), idf), _weighted(
                self._counts[:, kept], idf
            )
        rows = self.rows.where(part)
        encoder = Encoder.learn(self.spec, rows)
        raw = encoder.design(rows.columns, len(rows)).block(slice(0, len(rows)))[1:]
        spreads = raw.std(axis=1)
        features = Measurements(encoder, raw.mean(axis=1), np.where(spreads > 0, spreads, 1.0))
        return features, features.matrix(self.rows.columns, len(self.rows))[0]


def text_column(spec: Spec, rows: Rows) -> str | None:
    """A lone text predictor is read as prose if it was said to be, or looks it."""
    if len(spec.predictors) != 1 or not isinstance(
        texts := rows.columns[spec.predictors[0]], Categories
    ):
        return None
    long = np.mean([len(level) for level in texts.levels[:200]] or [0]) > 15
    return (
        spec.predictors[0]
        if spec.prose or long or len(texts.levels) > max(10, len(rows) / 2)
        else None
    )


def _count(texts: list[str], tokens: Tokens, places: dict[str, int], grow: bool) -> Matrix:
    from scipy.sparse import csr_array, vstack

    def pieces() -> Iterator[Matrix]:
        for start in range(0, max(len(texts), 1), 2000):
            progress.report(start / max(len(texts), 1))
            split = [SPLITTERS[tokens](text) for text in texts[start : start + 2000]]
            if grow:
                found = [places.setdefault(term, len(places)) for terms in split for term in terms]
            else:
                split = [[term for term in terms if term in places] for terms in split]
                found = [places[term] for terms in split for term in terms]
            ends = np.cumsum([0, *map(len, split)], dtype=np.int32)
            piece = csr_array(
                (np.ones(len(found), np.float32), np.array(found, np.int32), ends),
                (len(split), max(len(places), 1)),
            )
            piece.sum_duplicates()
            yield piece

    made = list(pieces())
    for piece in made:
        piece.resize((piece.shape[0], max(len(places), 1)))
    return vstack(made, "csr")


def _weighted(counts: Matrix, idf: Array | None) -> Matrix:
    """Damped counts times rarity, with each document at length 1; or else the plain counts."""
    matrix = counts.astype(float)
    if idf is not None:
        matrix.data = (1 + np.log(matrix.data)) * idf[matrix.indices]
        owners = np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))
        matrix.data /= np.sqrt(np.bincount(owners, np.square(matrix.data), matrix.shape[0]))[owners]
    return matrix
