"""Lists, cuts and names within sentences."""

import pandas as pd
import pytest

from model.core.text.names import (
    distinct_names,
    lacks_column,
    match_name,
    no_such_column,
    unused_name,
)
from model.core.text.phrases import listing, shortened
from tests.shown.wording import noticed


def test_a_list_names_four_and_counts_the_rest():
    assert [listing("abcdef"[:n]) for n in range(7)] == [
        "",
        "a",
        "a and b",
        "a, b and c",
        "a, b, c and d",
        "a, b, c, d and 1 more",
        "a, b, c, d and 2 more",
    ]
    assert listing("ab", 2, 1502) == "a, b and 1,500 more"


def test_a_text_is_cut_only_past_its_room():
    assert [shortened(text, 5) for text in ("ab\n  cd", "abcdef")] == ["ab cd", "abcd…"]


def test_a_missing_column_is_met_with_the_nearest_or_with_eight_names():
    names = ["dose", "heat", *"abcdef"]
    listed = "“dose”, “heat”, “a”, “b”, “c”, “d”, “e”, “f”"
    assert no_such_column("doze", names) == "There is no column “doze”; the nearest is “dose”."
    assert lacks_column("hot", names) == "there is no column “hot”; the nearest is “heat”"
    assert no_such_column("dump", names) == f"There is no column “dump”; the columns are {listed}."
    assert lacks_column("z", [*names, "g"]).endswith(f"the columns are {listed}, …")


def test_copies_are_numbered_from_two_and_columns_from_one():
    assert distinct_names(["", "a", "a", "a", ""]) == [
        "Column 1",
        "a",
        "a (2)",
        "a (3)",
        "Column 5",
    ]
    taken = ["a", "a (2)"]
    assert [unused_name("a", taken[:n]) for n in range(3)] == ["a", "a (2)", "a (3)"]
    found = [match_name(typed, ["a", "b"]) for typed in ("@0", "@1", "@2", "@3", "1", " B")]
    assert found == [None, "a", "b", None, None, "b"]


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("AA", "Aa", False),
        ("YES", "yes", True),
        ("Oak", "oak", True),
        ("AaBb", "aaBb", False),
        ("AAb", "aab", False),
        ("McRae", "Mcrae", True),
        ("St", "St.", True),
    ],
)
def test_levels_look_alike_unless_their_case_may_be_meant(first, second, alike):
    frame = pd.DataFrame({"g": [first, second, "other"] * 2, "y": [1, 2, 3, 5, 4, 7]})
    said = f"“{first}” and “{second}” in g look alike, but are taken as different levels."
    assert noticed(frame, "y ~ g").get("near-duplicate") == (said if alike else None)
