"""Every step of a descent, as CSV."""

from collections.abc import Iterator
from pathlib import Path

from model.core import progress
from model.core.text.guarding import guarded
from model.core.text.numbers import exact
from model.descent.race import Race
from model.descent.run import Run
from model.files.tables import delimited
from model.files.writing import replacing


def save_steps(path: Path, race: Race) -> None:
    """Every step of every run, with its coefficients in the table's own units."""
    names = race.runs[0].objective.model.estimated
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        file.write(delimited([["run", "step", "passes", "loss", *map(guarded, names)]], ","))
        for run in race.runs:
            for line in _steps(run):
                file.write(",".join(line) + "\n")


def _steps(run: Run) -> Iterator[list[str]]:
    objective, state = run.objective, run.state(0)
    model, plain = objective.model, objective.model.plain_coefficients
    while True:
        progress.report(state.step / max(run.last_step, 1))
        estimates = plain + model.in_table_units(objective.backward @ state.offset)
        numbers = (
            run.passes(state.step),
            objective.least_loss + objective.excess(state.offset),
            *estimates,
        )
        yield [run.label, str(state.step), *map(exact, numbers)]
        if state.step == run.last_step:
            return
        state = run.advance(state)[0]
