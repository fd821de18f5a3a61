"""Damages each kind of input at random. `python -m tests.fuzz COUNT` is the long run.

Every input must give a result or a plain refusal.
"""

import contextlib
import io
import json
import random
import sys
import tempfile
import traceback
import zipfile
from pathlib import Path

import main

TABLE = (
    'Run 7\n\nx;y;"g; h";day\nm;kg;;\n1,5;2;a;01.02.2020\n2;4,1;b;02.02.2020\n3;5;a;13.02.2020\n'
    "4;9;b;14.02.2020\n5;9,5;a;15.02.2020\n6;13;b;16.02.2020\nTotal;42,6;;\n"
)
SCRAPS = [
    *',;\t|"\n\r .-%€e0\0#:/',
    "1e999",
    "NA",
    "9" * 30,
    "\ufeff",
    "２",
    "12:30",
    "2020-13-45",
    "(3)",
    '""',
]
TOKENS = [
    *"xxxxyabc+-*/^():~,012.`",
    "**",
    "exp(",
    "log(",
    "sin(",
    "sqrt(",
    "spline(",
    "if(",
    "month(",
    "<=",
    "==",
    "2021-03-04",
    "I(",
    "C(",
    "pi",
    "day",
    "`g; h`",
    "1e308",
    "9^9^9^9",
    " ",
]
VALUES = [
    None,
    True,
    -1,
    0,
    7,
    10**30,
    1e308,
    -0.5,
    "",
    "x",
    "y",
    "log(",
    [],
    [[]],
    [1],
    {},
    {"a": 1},
]
MODELS = (
    ["fit", "--formula", "y ~ x^2 + `g; h`"],
    ["fit", "-y", "y", "--curve", "a*x^b", "--by", "g; h"],
    ["fit", "-y", "g; h", "-x", "x", "--method", "logistic"],
    ["classify", "-y", "g; h", "-x", "x", "--method", "naive-bayes"],
    ["cluster", "-k", "2"],
    ["factors", "-k", "1", "--method", "pca"],
)


def command(*arguments):
    """The exit status; an exception is the fault that is being looked for."""
    out = io.TextIOWrapper(io.BytesIO())
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(io.StringIO()):
        return main.main([str(argument) for argument in arguments])


def damaged(value, rng):
    """JSON with one value, somewhere in it, changed or taken out."""
    if not isinstance(value, dict | list) or not value or rng.random() < 0.08:
        return rng.choice(VALUES)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value = value.copy()
    if rng.random() < 0.07:
        del value[key]
    else:
        value[key] = damaged(value[key], rng)
    return value


def table(rng, folder):
    text = list(TABLE * rng.choice([1, 1, 2]))
    for _ in range(rng.randint(1, 8)):
        start = rng.randrange(len(text) + 1)
        text[start : start + rng.choice([0, 1, 1, 5, 40])] = rng.choices(
            SCRAPS, k=rng.randint(0, 2)
        )
    (folder / "in.csv").write_bytes("".join(text).encode(rng.choice(["utf-8", "utf-16"])))
    return command("fit", folder / "in.csv", "--json")


def formula(rng, folder):
    return command("fit", _clean(folder), "--formula=y ~ " + _typed(rng), "--json")


def curve(rng, folder):
    return command("fit", _clean(folder), "-y", "y", "--curve=a*" + _typed(rng), "--json")


def model(rng, folder):
    place = rng.randrange(len(MODELS))
    if not (saved := folder / f"{place}.json").exists():
        assert command(MODELS[place][0], _clean(folder), *MODELS[place][1:], "--save", saved) == 0
    content = json.loads(saved.read_text(encoding="utf-8"))
    (folder / "in.json").write_text(json.dumps(content | {"model": damaged(content["model"], rng)}))
    return command("predict", folder / "in.json", _clean(folder), "--json")


def project(rng, folder):
    with zipfile.ZipFile(Path(__file__).parent / "fixtures" / "version-1.leastwise") as whole:
        members = {name: whole.read(name) for name in whole.namelist()}
    if rng.random() < 0.7:
        members["project.json"] = json.dumps(damaged(json.loads(members["project.json"]), rng))
    else:
        name, other = rng.sample(sorted(members), 2)
        data = bytearray(members[name])
        data[rng.randrange(len(data))] = rng.randrange(256)
        members[name] = rng.choice([members[other], bytes(data), bytes(data[:-9])])
    with zipfile.ZipFile(folder / "in.leastwise", "w") as out:
        for name, data in members.items():
            out.writestr(name, data)
    return command("fit", folder / "in.leastwise", "--json")


def _typed(rng, depth=3):
    """Mostly well formed, so that it gets past the parser."""
    if rng.random() < 0.06:
        return "".join(rng.choices(TOKENS, k=rng.randint(1, 5)))
    if not depth or rng.random() < 0.25:
        return rng.choice(["x", "x", "x", "day", "`g; h`", "b", "0", "2", "1e308", "9^9^9^9"])
    if rng.random() < 0.35:
        function = rng.choice(["exp", "log", "sqrt", "sin", "tan", "I", "C", "-", ""])
        return f"{function}({_typed(rng, depth - 1)})"
    return _typed(rng, depth - 1) + rng.choice("++-**/^:") + _typed(rng, depth - 1)


def _clean(folder):
    (folder / "clean.csv").write_text(TABLE, encoding="utf-8")
    return folder / "clean.csv"


TARGETS = table, formula, curve, model, project

if __name__ == "__main__":
    faults = 0
    with tempfile.TemporaryDirectory() as scratch:
        for target in TARGETS:
            statuses = []
            for seed in range(int(sys.argv[1])):
                try:
                    statuses.append(target(random.Random(seed), Path(scratch)))
                except Exception as error:
                    faults += 1
                    place = traceback.extract_tb(error.__traceback__)[-1]
                    print(
                        f"{target.__name__} {seed}: {error!r:.100} in {place.name}:{place.lineno}"
                    )
            print(f"{target.__name__}: {statuses.count(0)} results, {statuses.count(2)} refusals")
    sys.exit(faults > 0)
