"""The command in a report carries each option, and each choice of how the file is read."""

import shlex

import numpy as np
import pytest
from pytest import approx

from tests.shown.samples import blobs, page

LINE = "fit -y gain -x dose"
CURVE = f"{LINE} --curve a+b*dose^c"
TREES = "classify -y tree -x girth -x height --method"


@pytest.fixture
def rerun(qapp, result, tmp_path, monkeypatch):
    """The report's command word by word, and its answer, which must be the first one's."""
    monkeypatch.chdir(tmp_path)

    def rerun(name, path, *options):
        first = result(name, path, *options, "--report", "r.xlsx")
        lines = page("r.xlsx", "Results", None)[0].dropna()
        (command,) = [line for line in lines if line.startswith("leastwise ")]
        words = shlex.split(command)[1:]
        again = result(*words)
        for method in (*first.get("methods", ()), *again.get("methods", ())):
            del method["seconds"]
        assert again == first
        return words, again

    return rerun


@pytest.mark.parametrize(
    "asked",
    [
        f"{LINE} --no-intercept --errors hc3",
        f"{LINE} --by site --test 0.25 --folds 3 --seed 7",
        f"{LINE} -x heat --method elastic-net --penalty 0.2 --mix 0.3",
        f"{LINE} --descent momentum --rate 0.05 --steps 9 --momentum 0.5 --scaling none",
        f"{LINE} --descent minibatch --batch 5 --decay 0.1 --loss absolute --steps 9",
        f"{CURVE} --fix c=-0.5 --start b=-3.0 --bound a=:30.0 --bound b=-9.0:-1.0 --by site",
        f"{TREES} sgd --strength 0.02 --regulariser elasticnet --mix 0.2 --folds 3",
        "cluster -x girth -x age -k 4 --seed 3",
        "factors -x girth -x height -x age --method pca -k 2",
    ],
)
def test_each_option_is_in_the_command(rerun, saved, trial, asked):
    name, *options = asked.split()
    words, _ = rerun(name, saved(trial if name == "fit" else blobs()), *options)
    said = " ".join(words) + " "
    for option in " ".join(options).split(" --")[1:]:
        if not option.startswith(("curve", "by", "no-intercept")):  # these may be respelt
            assert f" --{option} " in said


X, Y = [1, 2, 3, 4, 5], [2, 5, 6, 9, 14]
PLAIN = "x,y\n1,2\n2,5\n3,6\n4,9\n5,14\n"
READINGS = {
    "--decimal ,": ("x;y\n1;2,000\n2;5,000\n3;6,000\n4;9,000\n5;14,000\n", X, Y),
    "--separator tab": (PLAIN.replace(",", "\t"), X, Y),
    "--encoding cp1252": (PLAIN, X, Y),
    "--header-row 2": ("a,b\n" + PLAIN, X, Y),
    "--no-quotes": (PLAIN, X, Y),
    "--quotes": (PLAIN, X, Y),
    "--keep-rows": (PLAIN, X, Y),
    "--keep-totals": (PLAIN, X, Y),
    "--type x=number": (PLAIN, X, Y),
    "--missing 5": (PLAIN, [1, 3, 4], [2, 6, 9]),
    "--missing y=5": (PLAIN, [1, 3, 4, 5], [2, 6, 9, 14]),
    "--missing=-7": (PLAIN + "6,-7\n", X, Y),
    "--date-order mdy": ("x,y\n01/02/2020,2\n02/02/2020,5\n03/02/2020,6\n", [0, 31, 60], Y[:3]),
    "--date-order dmy": ("x,y\n01/02/2020,2\n02/02/2020,5\n03/02/2020,6\n", X[:3], Y[:3]),
}


@pytest.mark.parametrize("option", READINGS)
def test_the_command_reads_the_file_in_the_same_way(rerun, tmp_path, option):
    text, x, y = READINGS[option]
    (path := tmp_path / "my table.csv").write_text(text)
    words, again = rerun("fit", path, "-y", "y", "-x", "x", *option.split())
    assert option in " ".join(words)
    assert again["terms"][1]["estimate"] == approx(np.polyfit(x, y, 1)[0])
