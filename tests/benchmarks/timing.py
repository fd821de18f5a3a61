"""How benchmarks measure, and how they print."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
SIZES = [int(rows) for rows in os.environ.get("ROWS", "100 100000 10000000").split()]


def median_seconds(work, repeats=5):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def run_python(*arguments):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=ROOT,
        capture_output=True,
        text=True,
        env=os.environ,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def report(job, ours, peer=None, theirs=None, unit="ms"):
    factor = 1000 if unit == "ms" else 1
    line = f"{job:<58}{ours * factor:>9.1f} {unit}"
    if peer:
        line += f"   {peer}: {theirs * factor:.1f} {unit}, ratio {ours / theirs:.2f}"
    print(line, flush=True)


# For the script of a measured process, which must import nothing else. Linux only.
MEGABYTES = """
def megabytes(field):
    with open("/proc/self/status") as status:
        return int(status.read().split(field + ":")[1].split()[0]) / 1024
"""
