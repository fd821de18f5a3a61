"""Long and wide tables in a report, the workbook's typical row, and columns of printed text."""

import html
import re

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from pytest import approx

from tests.shown.samples import number, page


def test_a_wide_table_goes_on_with_each_number_under_its_own_heading(ask, tmp_path):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.normal(size=(40, 9)), columns=[f"v{n}" for n in range(9)])
    ours = ask("factors", frame, "-k", 9, "--method", "pca", "--report", tmp_path / "r.html")
    written = {}
    for table in re.findall(r"<table.*?</table>", (tmp_path / "r.html").read_text("utf-8"), re.S):
        head, *rows = (
            [html.unescape(cell) for cell in re.findall(r"<t[dh]\b[^>]*>(.*?)</t[dh]>", row, re.S)]
            for row in re.findall(r"<tr>(.*?)</tr>", table, re.S)
        )
        assert len(head) <= 8
        for label, *cells in rows:
            for column, cell in zip(head[1:], cells, strict=False):
                written[label, column] = cell
    wide = next(grid for grid in ours.summary if len(grid.columns) > 7 and "v0" in grid.labels)
    for name in frame:
        read = [number(written[name, column]) for column in wide.columns]
        assert read == approx(wide.rows[name], abs=0.006)


def test_the_workbook_predicts_at_the_mean_date_and_a_real_level(fit, trial, tmp_path):
    days = np.arange(36) * 2
    trial["when"] = pd.Timestamp("1969-11-01") + pd.to_timedelta(days, "D")
    fit(trial, "gain ~ when + site", "--report", book := tmp_path / "r.xlsx")
    row = page(book, "Predict").iloc[0]
    theirs = smf.ols("gain ~ days + site", trial.assign(days=days)).fit()
    assert row["when"] == pd.Timestamp("1969-12-06")
    held = pd.DataFrame({"days": [35], "site": row["site"]})
    assert row["predicted gain"] == approx(theirs.predict(held)[0])


def test_printed_columns_line_up_under_wide_characters(command, saved, trial):
    trial["site"] = trial.site.replace({"north": "北の畑", "west": "西"})
    out = command("fit", saved(trial), "--formula", "gain ~ dose + site")[1]
    (block,) = (part for part in out.split("\n\n") if part.startswith("Coefficients"))
    lines = re.sub("[北の畑西]", "##", block).splitlines()
    assert len(lines) == 5 and "######" in lines[3] + lines[4]
    assert len({len(line) for line in lines}) == 1
