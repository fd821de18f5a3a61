import json
import os

import pytest
from hypothesis import HealthCheck, settings

import main

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["OMP_NUM_THREADS"] = "1"  # for the workers, which have a core each
settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture
def write(tmp_path):
    def write(text, name="t.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return path

    return write


@pytest.fixture
def command(capsys):
    """Runs the command line, and gives its status and what it printed on each stream."""

    def command(*arguments):
        try:
            status = main.main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return command


@pytest.fixture
def result(command):
    def result(*arguments):
        status, out, err = command(*arguments, "--json")
        assert status == 0, err
        return json.loads(out)

    return result


@pytest.fixture
def refusal(command):
    def refusal(*arguments):
        status, out, err = command(*arguments)
        assert (status, out) == (2, "")
        assert err.count("\n") == 1, err
        return err

    return refusal
