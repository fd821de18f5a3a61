"""python -m tests.benchmarks [NAME ...]: each job beside its peer, in the same run."""

import compileall
import importlib
import os
import sys
from pathlib import Path

from tests.benchmarks.timing import ROOT

if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")  # as `main` does
for package in ("gui", "model", "resources"):
    compileall.compile_dir(ROOT / package, quiet=1)
every = sorted({path.stem for path in Path(__file__).parent.glob("[a-z]*.py")} - {"timing"})
for name in sys.argv[1:] or every:
    print(f"\n{name}")
    importlib.import_module(f"tests.benchmarks.{name}").run()
