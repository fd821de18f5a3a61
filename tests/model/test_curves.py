import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import curve_fit

from model.core.expressions.parser import parse_expression
from model.core.expressions.tree import FUNCTIONS, Name, evaluate
from model.core.notices import Undefined
from model.data.table import Table
from model.descent.race import Course
from model.document import modelling
from model.document.document import Document
from model.files.saved_model import load_model, save_model
from model.methods.curve.calculus import differentiate
from model.methods.curve.equations import with_curve
from model.methods.curve.library import LIBRARY
from model.methods.curve.options import Parameter
from model.methods.curve.suggest import suggest
from model.results.analysing import analyse
from model.results.calibration import Calibration
from model.results.prediction import predict
from model.views.descent import DescentOptions
from tests.helpers import estimates, spec_of, warnings
from tests.simulation import simulated

X = np.linspace(0.2, 10, 30)
NOISE = np.random.default_rng(0).normal(0, 0.05, 30)
DECAY = 3 * np.exp(-X / 2) + 1 + NOISE


def curve(text, x=X, y=DECAY, more=None, **settings):
    table = Table.of({"x": x, **(more or {}), "y": y})
    return analyse(
        Document(
            table, (with_curve(spec_of("y", "x", method="curve"), text, table).changed(**settings),)
        )
    )


def codes(analysis):
    return [notice.code for notice in analysis.notices]


@given(
    st.sampled_from([name for name in FUNCTIONS if name != "-"]),
    st.floats(0.2, 0.6),
    st.floats(0.5, 2),
)
def test_derivatives_agree_with_finite_differences(function, a, b):
    tree = parse_expression(f"-{function}(a*x)^b / (b + x^a) - a")
    at = {"a": a, "b": b, "x": np.array([0.3, 1.1])}
    for name, slope in (
        differentiate(tree, at, ["a", "b"])[1].items()
        if function not in ("log", "log10", "log2")
        else ()
    ):
        up, down = (evaluate(tree, at | {name: at[name] + step}, 2) for step in (1e-6, -1e-6))
        assert slope == approx((up - down) / 2e-6, rel=1e-6, abs=1e-8)
    assert differentiate(parse_expression("log(a) + log10(a) + log2(a)"), at, ["a"])[1][
        "a"
    ] == approx((1 + 1 / np.log(10) + 1 / np.log(2)) / a)


@pytest.mark.parametrize("rows", [30, 30_000])
def test_estimates_and_errors_agree_with_curve_fit(rows):
    rng = np.random.default_rng(1)
    x, sd = rng.uniform(0, 10, rows), rng.uniform(0.05, 0.2, rows)
    y = 3 * np.exp(-x / 2) + 1 + rng.normal(0, sd)
    ours = curve(
        "a*exp(-x/tau) + c", x, y, {"sd": sd}, weights=Name("sd"), weights_are_deviations=True
    )
    values, covariance = curve_fit(
        lambda x, a, tau, c: a * np.exp(-x / tau) + c, x, y, [3, 2, 1], sd, xtol=1e-14, ftol=1e-14
    )
    assert estimates(ours) == approx(values, rel=1e-6)
    assert [term.std_error for term in ours.terms] == approx(
        np.sqrt(covariance.diagonal()), rel=1e-4
    )
    assert not ours.notices and ours.influence.leverage.sum() == approx(3, rel=1e-3)


@pytest.mark.parametrize("key", LIBRARY)
def test_library_curves_reach_the_true_loss_in_any_units(key):
    for seed in range(3):
        x, y, squares = simulated(key, seed)
        analysis = curve(key, x, y)
        assert analysis.errors.residual_squares <= squares * (1 + 1e-9)
    assert estimates(curve(key, x, y)) == estimates(analysis)


def test_a_typed_equation_in_two_columns():
    z = np.random.default_rng(2).uniform(300, 400, 30)
    analysis = curve("A*exp(-E/T)*x^n", y=5e4 * np.exp(-3000 / z) * X**1.5, more={"T": z})
    assert estimates(analysis) == approx([5e4, 3000, 1.5]) and analysis.spec.predictors == [
        "T",
        "x",
    ]
    assert analysis.equation == "y = 50000 × exp(−3000/T) × x^1.5"


def test_a_curve_for_each_level_reads_back_and_saves(tmp_path):
    levels = np.resize(["a", "b"], 30)
    first = curve(
        "Michaelis-Menten",
        y=np.where(levels == "a", 2 * X / (1 + X), 5 * X / (3 + X)),
        more={"g": levels},
    )
    analysis = analyse(
        first.document.with_spec(modelling.with_lines_for(first.document, "g", True))
    )
    assert dict(analysis.model.estimates) == approx(
        {"Vmax[a]": 2, "Km[a]": 1, "Vmax[b]": 5, "Km[b]": 3}
    )
    save_model(tmp_path / "m.json", analysis)
    model = load_model(tmp_path / "m.json")
    assert predict(model, Table.of({"x": [3, 3], "g": ["b", "a"]})).columns["value"] == approx(
        [2.5, 1.5]
    )
    assert Calibration(model, {"g": analysis.rows.columns["g"][1:2]}).solve([2.5])[0].x == approx(3)


def test_fixed_and_bounded_parameters():
    fixed = curve("a*exp(-x/tau) + c", parameters=(Parameter("tau", 2.0, True),))
    assert [term.estimate for term in fixed.terms] == approx(
        [*np.polyfit(np.exp(-X / 2), DECAY, 1), 2]
    )
    bounded = curve("a*exp(-x/tau) + c", parameters=(Parameter("tau", high=1.5),))
    assert estimates(bounded)[1] == 1.5 and codes(bounded) == ["on-bound"]
    assert isinstance(bounded.terms[1].std_error, Undefined)


def test_with_every_start_given_the_fit_is_local():
    y = np.sin(2 * X)
    assert estimates(curve("sin(w*x)", y=y)) == approx([2])
    assert estimates(curve("sin(w*x)", y=y, parameters=(Parameter("w", 6.0),))) == approx(
        [6], abs=0.5
    )


@pytest.mark.parametrize(
    ("text", "y"),
    [("a*b*x", X + NOISE), ("michaelis-menten", X + NOISE), ("double-exponential", DECAY)],
)
def test_what_the_data_cannot_determine_is_said(text, y):
    analysis = curve(text, y=y)
    assert {"undetermined", "not-converged"} & set(
        codes(analysis)
    ) and analysis.remark == "doubtful fit"


@pytest.mark.parametrize(
    ("text", "changes", "said"),
    [
        ("a + b*log(x)", {"x": X - 5}, "log(x) has no value where x is −"),
        ("gaussian", {"x": X[:3], "y": DECAY[:3]}, "4 parameters but only 3 points"),
        ("a*exp(b*x)", {"parameters": (Parameter("a", 1.0), Parameter("b", 900.0))}, "overflows"),
        ("a*x + b*presure", {"more": {"pressure": X}}, "did you mean “pressure”"),
        ("a*x", {"parameters": (Parameter("k", 1.0),)}, "no parameter “k”"),
    ],
)
def test_bad_input_gets_a_plain_message(text, changes, said):
    assert said in " ".join(notice.text for notice in curve(text, **changes).notices)


def test_suggestions_put_the_true_curve_first_and_show_ties():
    analysis = curve("sine")
    ranking = suggest(analysis.spec, analysis.training)
    assert set(ranking.keys[:2]) == {"exponential-decay", "plateau"}
    assert [entries[-1] for _, entries in ranking.sheet.rows[:2]] == ["tied for best"] * 2


@pytest.mark.parametrize("optimiser", ["solver", "batch", "adam"])
def test_the_descent_ends_at_the_curves_fit(optimiser):
    analysis = curve("exponential-decay")
    (run,) = Course(analysis).race((DescentOptions(optimiser),)).runs
    assert run.status == "converged" and run.last_step > 2
    assert estimates(run.frame(run.last_step)) == approx(estimates(analysis), rel=1e-4)


def test_the_command_line(write, result, refusal):
    path = write(
        "time,g,signal\n"
        + "\n".join(f"{x},{'ab'[i % 2]},{y}" for i, (x, y) in enumerate(zip(X, DECAY, strict=True)))
    )
    fit = result(
        "fit",
        path,
        "--curve",
        "a*exp(-time/tau) + c",
        "--fix",
        "c=1",
        "--bound",
        "a=0:",
        "--by",
        "g",
        "--folds",
        3,
    )
    assert [term["name"] for term in fit["terms"]] == [
        "a[a]",
        "tau[a]",
        "a[b]",
        "tau[b]",
        "c",
    ] and not warnings(fit)
    assert "character 7" in refusal("fit", path, "--curve", "a*exp(,time)")


@pytest.mark.parametrize("cycles", [3, 25, 80, 125])
@pytest.mark.parametrize("curve", ["a*sin(w*x)+b*cos(w*x)+c", "a*sin(w*x+p)+c"])
def test_a_typed_wave_finds_its_frequency_and_no_alias(result, write, cycles, curve):
    x, w = np.linspace(0, 100, 1000), 2 * np.pi * cycles / 100
    y = 3 * np.sin(w * x + 1) + np.random.default_rng(cycles).normal(0, 0.5, 1000)
    table = write("x,y\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True)))
    terms = result("fit", table, "--curve", curve)["terms"]
    assert next(t["estimate"] for t in terms if t["name"] == "w") == pytest.approx(w, abs=0.002)


@pytest.mark.parametrize(
    ("x", "options", "said"),
    [
        (np.arange(3.0), ["a*exp(k*x)+c"], "as many parameters as points"),
        (np.arange(30.0), ["a*sin(w*x)", "--start", "a=1", "--start", "w=2"], "than the mean"),
        (np.arange(30.0), ["a*e^(-k*x)+c"], "Write exp"),
        (1.7e9 + np.arange(30.0), ["a*exp(-x/tau)+c"], "(x - 1700000000)"),
    ],
)
def test_a_worthless_fit_warns_of_its_cause(result, write, x, options, said):
    y = 5 * np.exp((x[0] - x) / 6) + 1 + 0.01 * np.cos(np.arange(len(x)) ** 2)
    table = write("x,y\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True)))
    notices = result("fit", table, "--curve", *options)["notices"]
    assert any(said in n["text"] and n["level"] == "warning" for n in notices), notices


def test_logarithms_of_doses_are_not_taken_for_doses(refusal, write):
    table = write("x,y\n-9,1\n-8,5\n-7,30\n-6,80\n-5,97\n-4,99\n")
    assert "logEC50" in refusal("fit", table, "--curve", "dose-response")


@pytest.mark.parametrize(
    ("curve", "said"),
    [("a*exp(-kx)", "write k*x"), ("a*log(x) + b", "log(x) has no value where x is 0")],
)
def test_a_slip_in_a_typed_curve_is_named(write, refusal, curve, said):
    assert said in refusal("fit", write("x,y\n0,5\n1,3\n2,1.9\n3,1.1\n"), "--curve", curve)


def test_calibration_does_not_cross_to_a_hyperbolas_other_branch():
    x = np.array([0.02, 0.06, 0.1, 0.2, 0.5, 1.1])
    spec = spec_of("y", "x", method="curve", library="michaelis-menten")
    model = analyse(Document(Table.of({"x": x, "y": 160 * x / (0.05 + x)}), (spec,))).model
    calibration = Calibration(model, {})
    assert not calibration.solve([180])
    assert [s.x for y in (158, 10) for s in calibration.solve([y])] == approx([3.95, 0.5 / 150])
