import subprocess
import sys

from tests.benchmarks.timing import ROOT


def test_the_window_works_in_another_language(tmp_path):
    command = [sys.executable, "-m", "tests.gui.translated", tmp_path]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr
