"""Opening, scrolling and editing large tables."""

import gc
import json
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QApplication

from model.data.table import Table
from model.document import edits
from model.methods.starting import document_of
from tests.benchmarks import window
from tests.benchmarks.timing import MEGABYTES, median_seconds, report, run_python

# In a process of its own, so that the peak is this read's alone.
READ = (
    MEGABYTES
    + """
import json, sys, time, pathlib, pandas
from model.reading.read import read_table
path, options = pathlib.Path(sys.argv[1]), json.loads(sys.argv[2])
small = path.with_name("small")  # the first read loads what an idle window already holds
small.write_text("a,é\\n1,2\\n")
read_table(small), pandas.read_csv(small)
idle, started = megabytes("VmRSS"), time.perf_counter()
table = read_table(path)[0] if options is None else pandas.read_csv(path, **options)
print(json.dumps([time.perf_counter() - started, megabytes("VmHWM") - idle]))
"""
)


def files(folder, rows):
    """Each file, and what pandas must be told to read it."""
    rng = np.random.default_rng(rows)
    numbers = pd.DataFrame(rng.normal(size=(rows, 10)) * 1000, columns=list("abcdefghij"))
    numbers.to_csv(folder / "full precision", index=False)
    yield folder / "full precision", {}
    mixed = numbers.round(2).assign(
        a=np.arange(rows),
        b=rng.choice(["north", "south", "east, far"], rows),
        c=pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(rows), "min"),
    )
    mixed.to_csv(folder / "mixed types", index=False)
    yield folder / "mixed types", {"parse_dates": ["c"]}
    yield folder / "mixed types", {}
    messy = mixed.assign(
        c=mixed.c.dt.strftime("%d.%m.%Y"),
        d=mixed.d.mask(rng.random(rows) < 0.05),
        e=mixed.e.map("{:,.2f} €".format).str.translate({44: 46, 46: 44}),
    )
    text = messy.rename(columns={"f": "Température"}).to_csv(
        sep=";", decimal=",", index=False, na_rep="n/a", lineterminator="\r\n"
    )
    (folder / "messy").write_bytes(
        f"Export of run 7\r\n\r\n{text}\r\nSource: own work\r\n".encode("cp1252")
    )
    yield (
        folder / "messy",
        {"sep": ";", "decimal": ",", "skiprows": 2, "encoding": "cp1252", "low_memory": False},
    )


def undo_megabytes():
    rng = np.random.default_rng(0)
    history = [document_of(Table.of({name: rng.normal(size=10**6) for name in "abcdefghij"}))]
    changes = [
        lambda d, row: edits.type_cells(d, "a", row, ["1.5"], "."),
        lambda d, row: edits.paste(d, row[:0], 0, [["1"] * 10], "."),
        lambda d, row: edits.delete_rows(d, row),
        lambda d, row: d.excluding(row),
        lambda d, row: edits.sort(d, "b", bool(row[0] % 2)),
    ]
    changes[0](history[0], np.array([0]))
    tracemalloc.start()
    for step in range(1000):
        history.append(changes[step % 5](history[-1], rng.integers(10**6, size=1)))
        history[-1].table.values("a")
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return held / 2**20


def run():
    with tempfile.TemporaryDirectory() as folder:
        for rows in (100_000, 1_000_000):
            for path, options in files(Path(folder), rows):
                ours, theirs = (
                    min(json.loads(run_python("-c", READ, path, json.dumps(o))) for _ in range(3))
                    for o in (None, options)
                )
                report(
                    f"read {rows:,} × 10, {path.name}",
                    ours[0],
                    "pandas.read_csv" + ", parsing dates" * ("parse_dates" in options),
                    theirs[0],
                )
                report("   peak memory", ours[1], "the table", rows * 80 / 2**20, "MB")
    report("undo history of 1,000 edits to 1,000,000 × 10", undo_megabytes(), unit="MB")
    _, app = window.start()
    window.load(app, window.cloud(10_000_000))
    places = iter(np.random.default_rng(0).integers(10**7, size=60).tolist())

    def scroll():
        app.table.verticalScrollBar().setValue(next(places))
        QApplication.processEvents()

    report("scroll frame, 10,000,000 rows", median_seconds(scroll, 60))
    app.close()
