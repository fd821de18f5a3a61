"""Damaged input, and each stated limit from both sides."""

import random
import zipfile

import numpy as np
import pytest

from model.core import limits
from model.reading import grid
from tests import fuzz

SMALL = "x,y\n1,2\n2,3\n3,7\n4,8\n"


@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_damaged_input_gives_a_result_or_a_refusal(target, tmp_path):
    assert {target(random.Random(seed), tmp_path) for seed in range(50)} == {0, 2}


def test_the_length_of_a_formula(result, refusal, write):
    assert result("fit", write(SMALL), "--formula", "y ~ x" + "+x" * 2498)["n"] == 4
    assert "5,000 names" in refusal("fit", write(SMALL), "--formula", "y ~ x" + "+x" * 2499)


def test_the_depth_of_a_formula(result, refusal, write):
    def nested(depth):
        return "fit", write(SMALL), "--formula", f"y ~ {'abs(' * depth}x{')' * depth}"

    assert result(*nested(40))["n"] == 4
    assert "40 levels" in refusal(*nested(41))


def test_the_number_of_terms(result, refusal, write, monkeypatch):
    def levels(count):
        return write("g,y\n" + "".join(f"g{n % count},{n * n % 11}\n" for n in range(count * 3)))

    assert "2,000 terms" in refusal("fit", levels(2001), "-x", "g")
    monkeypatch.setattr(limits, "TERMS", 30)
    assert len(result("fit", levels(30), "-x", "g")["terms"]) == 30
    assert "30 terms" in refusal("fit", levels(31), "-x", "g")


def test_the_cells_of_a_design_matrix(refusal, write):
    rows = np.arange(101_000)
    table = write("g,y\n" + "".join(f"g{n % 1990},{n}\n" for n in rows))
    assert "200 million cells" in refusal("fit", table, "-x", "g", "-y", "y")


def test_a_file_just_over_the_limit(refusal, tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    assert "2 GiB" in refusal("fit", tmp_path / "big.csv")


@pytest.mark.parametrize("name", ["a.leastwise", "a.xlsx"])
def test_a_small_zip_that_unpacks_hugely(refusal, tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "FILE_BYTES", 10**6)
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("project.json" if "least" in name else "xl/workbook.xml", b" " * 10**7)
    assert "the limit" in refusal("fit", tmp_path / name)


@pytest.mark.parametrize("option", ["--curve=a*x + 9^9^9^9", "--formula=y ~ I(x*9^9^9^9)"])
def test_a_tower_of_powers_is_only_an_overflow(refusal, write, option):
    assert "value" in refusal("fit", write(SMALL), option)


def test_too_many_cells_are_refused_before_any_is_parsed(write, refusal, monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 10_000)
    monkeypatch.setattr(grid, "_parse_csv", None)
    assert "cells" in refusal("fit", write("x,y\n" + "1,2\n" * 5_001))
