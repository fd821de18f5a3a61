import itertools

import pytest

from tests.gui.conftest import answer, app, collect_on_the_gui_thread  # noqa: F401
from tests.shown import asking, samples


@pytest.fixture
def saved(tmp_path):
    """Writes a data frame as a CSV file."""
    numbers = itertools.count(1)

    def saved(frame):
        path = tmp_path / f"table{next(numbers)}.csv"
        frame.to_csv(path, index=False)
        return path

    return saved


@pytest.fixture
def trial():
    return samples.trial()


@pytest.fixture
def ask(qapp, result, saved, tmp_path):
    """Runs a command on a data frame, and gives all that can be read of the answer."""
    return lambda command, frame, *options: asking.ask(
        result, tmp_path, command, saved(frame), *options
    )


@pytest.fixture
def fit(ask):
    return lambda frame, formula, *options: ask("fit", frame, "--formula", formula, *options)
