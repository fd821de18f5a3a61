"""Each command from file to result, in a process of its own, on shapes that nothing is tuned to."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from tests.benchmarks.timing import MEGABYTES, ROOT, SIZES

READ = "import sys, pandas as pd; d = pd.read_csv(sys.argv[1]); "
LINEAR = READ + "from sklearn.linear_model import *; "
SCALED = "X = d[['a', 'b', 'c']]; X = (X - X.mean()) / X.std(); "
# Our arguments, the most rows at which the job makes sense, and the peer's script.
JOBS = {
    "line, sorted x, heavy tails": (
        "fit -y y -x a",
        10**7,
        LINEAR + "LinearRegression().fit(d[['a']], d.y)",
    ),
    "cubic in dates": (
        "fit -y y -x day --degree 3",
        10**7,
        READ
        + (
            "import numpy; numpy.polynomial.Polynomial.fit(pd.to_datetime(d.day).astype(int),"
            " d.y, 3)"
        ),
    ),
    "200 categories": (
        "fit -y y -x a -x g",
        10**5,
        LINEAR + "LinearRegression().fit(pd.get_dummies(d[['a', 'g']]), d.y)",
    ),
    "lasso": (
        "fit -y y -x a -x b -x c --method lasso",
        10**7,
        LINEAR + SCALED + "LassoCV().fit(X, d.y)",
    ),
    "Huber": (
        "fit -y y -x a -x b --method huber",
        10**7,
        LINEAR + "HuberRegressor().fit(d[['a', 'b']], d.y)",
    ),
    "logistic": (
        "fit -y won -x a -x b --method logistic",
        10**7,
        LINEAR + "LogisticRegression().fit(d[['a', 'b']], d.won)",
    ),
    "curve": (
        "fit -y decay -x a --curve exponential-decay",
        10**7,
        READ + "import numpy, scipy.optimize as o;"
        " o.curve_fit(lambda x, a, t, c: a * numpy.exp(-x / t) + c, d.a, d.decay, (10, 1, 2))",
    ),
    "five classifiers": (
        "classify -y won -x a -x b -x c",
        10**5,
        LINEAR + SCALED + "from sklearn import svm, naive_bayes, model_selection as s;"
        " [s.cross_val_score(m, X, d.won) for m in (naive_bayes.GaussianNB(), svm.LinearSVC(),"
        " SGDClassifier(), SGDClassifier(learning_rate='pa1', penalty=None, eta0=1),"
        " LogisticRegression())]",
    ),
    "k-means": (
        "cluster -x a -x b -x c -k 3",
        10**7,
        READ + SCALED + "from sklearn.cluster import KMeans; KMeans(3, n_init=10).fit(X)",
    ),
    "factors": (
        "factors -x a -x b -x c -k 1",
        10**5,
        READ
        + SCALED
        + "from sklearn.decomposition import FactorAnalysis; FactorAnalysis(1).fit(X)",
    ),
}


def awkward(rows):
    rng = np.random.default_rng(rows)
    a = np.sort(rng.uniform(0, 10, rows)).round(5)
    b, c = (a + rng.normal(0, 3, (2, rows))).round(3)
    return {
        "a": a,
        "b": b,
        "c": c,
        "g": np.array([f"site {n}" for n in range(min(200, rows // 10))], object)[
            rng.integers(min(200, rows // 10), size=rows)
        ],
        "day": np.datetime64("2015-01-01") + rng.integers(3000, size=rows),
        "won": (b + rng.logistic(size=rows) > 5).astype(int),
        "decay": (5 * np.exp(-a / 2) + 1 + rng.normal(0, 0.1, rows)).round(4),
        "y": (2 + a - b / 2 + rng.standard_t(2.5, rows)).round(4),
    }


def measured(*arguments):
    """Seconds, and the peak of memory in MB."""
    # A child inherits its parent's peak, so it says its own.
    peak = (
        "import atexit, sys; atexit.register(lambda: print(megabytes('VmHWM'), file=sys.stderr))\n"
    )
    started = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", MEGABYTES + peak + arguments[0], *map(str, arguments[1:])],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return time.perf_counter() - started, float(done.stderr.split()[-1])


def compare(job, path, arguments, peer, repeats):
    verb, *options = arguments.split()
    ours, theirs = (
        min(measured(*words) for _ in range(repeats))
        for words in (("import main; sys.exit(main.main())", verb, path, *options), (peer, path))
    )
    print(
        f"{job:<46}{ours[0]:>7.2f} s {ours[1]:>6.0f} MB   peer: {theirs[0]:>6.2f} s"
        f" {theirs[1]:>6.0f} MB, ratio {ours[0] / theirs[0]:.2f}",
        flush=True,
    )


def run():
    with tempfile.TemporaryDirectory() as folder:
        path, rng = Path(folder, "t.csv"), np.random.default_rng(5)
        wide = pd.DataFrame(rng.normal(size=(500_000, 21)).round(6)).add_prefix("x")
        wide.to_csv(path, index=False)
        compare(
            "500,000 × 21 to the full summary",
            path,
            "fit -y x20" + "".join(f" -x x{n}" for n in range(20)),
            LINEAR + "LinearRegression().fit(d.iloc[:, :20], d.x20)",
            3,
        )
        pd.DataFrame(rng.normal(size=(5_000, 1_001)).round(4)).add_prefix("x").to_csv(
            path, index=False
        )
        compare(
            "5,000 × 1,001 to the full summary",
            path,
            "fit -y x1000" + "".join(f" -x x{n}" for n in range(1000)),
            LINEAR + "LinearRegression().fit(d.iloc[:, :1000], d.x1000)",
            2,
        )
        for rows in SIZES:
            pa.csv.write_csv(pa.table(awkward(rows)), path)
            for job, (arguments, most, peer) in JOBS.items():
                if rows <= most:
                    compare(f"{job}, {rows:,} rows", path, arguments, peer, 1 + (rows < 10**6))
