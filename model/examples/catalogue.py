"""The examples of least squares, then all of them. To add one, add an entry."""

from model.core.translation import _
from model.examples import data
from model.examples.beyond_lines import BEYOND_LINES
from model.examples.example import Example, LessonStep
from model.fitting.spec import Spec
from model.methods.linear.least_squares import OLS
from model.views.descent import DescentOptions
from model.views.display import Display
from model.views.view import Line

MADE_UP = _("Made-up data.")
GUESSING = Display(best=False, my_line=Line(26.0, 45_000.0, 44.0, 45_000.0), owner="mine")
SLANTED = Line(3.0, 4.1, 7.0, 6.1)  # between each pair of points, and not the best fit
BENDING = Spec.of(OLS, "y", "x", test=0.3, seed=7)
LINE = Spec.of(OLS, "y", "x")
BY_SET = Spec.of(OLS, "y", "x", "set")
BY_SET = BY_SET.changed(terms=(*BY_SET.terms, BY_SET.terms[0] + BY_SET.terms[1]))

LINES = (
    Example(
        _("A first line"),
        data.customers,
        Spec.of(OLS, "spend", "age"),
        (
            LessonStep(
                _(
                    "Each square has a residual as its side: how far the line misses a customer."
                    " The best fit makes their total area as small as it can be."
                )
            ),
            LessonStep(
                _("Try it yourself. Drag the green line by its rings, to shrink the squares."),
                display=GUESSING,
            ),
            LessonStep(
                _(
                    "Gradient descent does the same. On the map, each point is a line, and it"
                    " steps downhill to the one with the least loss."
                ),
                plays=True,
            ),
            LessonStep(
                _(
                    "Gather the squares into one of their average area. Its side is the RMSE:"
                    " the line typically misses by about 1,050."
                ),
                "residuals/squares",
            ),
            LessonStep(
                _(
                    "Guessing the mean for everyone leaves the grey squares. The line removes"
                    " 93.5% of their area, and that share is R²."
                ),
                "residuals/explained",
            ),
        ),
        MADE_UP,
    ),
    Example(
        _("A perfect line"),
        data.baby,
        Spec.of(OLS, "weight (kg)", "months"),
        (
            LessonStep(
                _("A baby of 3 kg gains 0.75 kg a month. No squares are left, and R² is 1.")
            ),
            LessonStep(
                _(
                    "One weighing is now 2 kg off. The line is drawn towards it, every point gets"
                    " a square, and R² falls to 0.91. Drag it back."
                ),
                cells={("weight (kg)", 5): 8.75},
            ),
        ),
        MADE_UP,
    ),
    Example(
        _("Why square errors?"),
        data.pairs,
        LINE,
        (
            LessonStep(
                _(
                    "Why not just add up the residuals? For this flat green line they cancel to 0,"
                    " though it is plainly a poor fit."
                ),
                "residuals/signed",
                Display(best=False, my_line=Line(3.0, 5.0, 7.0, 5.0), owner="mine"),
            ),
            LessonStep(
                _(
                    "Drop the signs, and they add up to 7. But so they do for every line that"
                    " passes between each pair. Drag it and see: there is no one best."
                ),
                "residuals/unsigned",
                Display(best=False, my_line=SLANTED, owner="mine"),
            ),
            LessonStep(
                _(
                    "Squares count a large miss for more than two small ones, so exactly one line"
                    " is best: here, the one through the middle of each pair."
                ),
                "residuals/squares",
                Display(my_line=SLANTED),
            ),
            LessonStep(
                _("And squares make the loss a smooth bowl, whose bottom descent can find."),
                plays=True,
            ),
        ),
        MADE_UP,
    ),
    Example(
        _("Leverage"),
        data.leverage,
        Spec.of(OLS, "score", "hours"),
        (
            LessonStep(
                _("Eleven scores rise with the hours, yet one far point flattens the line.")
            ),
            LessonStep(
                _("In the leverage plot it stands alone, beyond both of Cook's dashed curves."),
                "diagnostics",
            ),
            LessonStep(
                _(
                    "Without it, the slope goes from 0.2 to about 6. A right-click excludes a"
                    " point, and every export says so."
                ),
                excluded=(11,),
            ),
        ),
    ),
    Example(
        _("Anscombe's four"),
        data.anscombe,
        BY_SET,
        (
            LessonStep(
                _(
                    "Four sets of points have the same line and the same R². Only the plots show"
                    " that it suits A alone."
                ),
                "facets",
            ),
            LessonStep(
                _(
                    "B is a curve. C and D each hang on one point: without it, C is a nearly"
                    " perfect line, and D has no slope at all."
                ),
                "facets",
                excluded=(24, 40),
            ),
        ),
        _("Data: F. J. Anscombe, 1973."),
    ),
    Example(
        _("Correlation ≠ cause"),
        data.summer,
        Spec.of(OLS, "sunburns", "ice creams"),
        (
            LessonStep(
                _("On days when more ice creams are sold, there are more sunburns: R² is 0.75.")
            ),
            LessonStep(
                _("But ice creams go with a third column, the heat of the day."),
                spec=Spec.of(OLS, "ice creams", "heat"),
            ),
            LessonStep(_("And so do sunburns."), spec=Spec.of(OLS, "sunburns", "heat")),
            LessonStep(
                _(
                    "Between days of the same heat, the line along ice creams is flat. The heat"
                    " explains both, and banning ice cream would spare no one."
                ),
                display=Display("none", bands=True),
                spec=Spec.of(OLS, "sunburns", "ice creams", "heat"),
            ),
        ),
        seed=0,
    ),
    Example(
        _("Chance"),
        data.seedlings,
        Spec.of(OLS, "height", "light"),
        (
            LessonStep(
                _("These 15 seedlings give a slope of 0.5. Another 15 would have given another.")
            ),
            LessonStep(
                _(
                    "Draw 100 samples about a known truth. The spread of their slopes is the"
                    " standard error, and about 95 of their intervals catch the truth."
                ),
                "sampling/truth",
            ),
            LessonStep(
                _("With no truth to draw from, resampling your own rows shows a similar spread."),
                "sampling/rows",
            ),
            LessonStep(
                _(
                    "Shuffle the heights, and any slope is pure chance. Few shuffles are as steep"
                    " as the real line: their share is about the p-value."
                ),
                "sampling/shuffle 1000",
            ),
        ),
        seed=4,
    ),
    Example(
        _("Over-fitting"),
        data.bend,
        BENDING,
        (
            LessonStep(
                _(
                    "The triangles are test rows, which the fit never sees. A straight line is too"
                    " stiff, and misses both kinds of row."
                ),
                "overfitting",
            ),
            LessonStep(
                _("Degree 2 follows the bend, and has the lowest error on the test rows."),
                "overfitting",
                spec=BENDING.with_degree("x", 2),
            ),
            LessonStep(
                _(
                    "Degree 10 follows the noise. It misses the training rows least of all, and"
                    " the test rows over three times as badly."
                ),
                "overfitting",
                spec=BENDING.with_degree("x", 10),
            ),
        ),
        seed=42,
    ),
    Example(
        _("Rates and scaling"),
        data.harvests,
        Spec.of(OLS, "harvest", "year"),
        (
            LessonStep(
                _("Each step is the gradient times the rate. A rate of 0.1 glides. Step through."),
                "descent/step",
            ),
            LessonStep(
                _("At 1.7, each step overshoots the bottom, but by less than the last."),
                "descent/loss",
                Display(descents=(DescentOptions(rate=1.7),)),
                plays=True,
            ),
            LessonStep(
                _("Past the mark on the slider, at 2, each overshoots more: the loss soars."),
                "descent/loss",
                Display(descents=(DescentOptions(rate=2.2),)),
                plays=True,
            ),
            LessonStep(
                _(
                    "Without scaling, years make the bowl a narrow valley. A rate that is safe"
                    " across it can't move along it, and the line stalls."
                ),
                "descent/loss",
                Display(descents=(DescentOptions(scaling="none", steps=1000),)),
                plays=True,
            ),
        ),
    ),
    Example(
        _("Several predictors"),
        data.flats,
        Spec.of(OLS, "price", "area"),
        (
            LessonStep(_("Area alone explains three quarters of the variation in price.")),
            LessonStep(
                _("The district gives each flat one of two lines, and the squares shrink."),
                spec=Spec.of(OLS, "price", "area", "district"),
            ),
            LessonStep(
                _(
                    "With age too, R² is 0.98. Each price is drawn as if the flat were of average"
                    " age, so every square is still a true residual."
                ),
                spec=Spec.of(OLS, "price", "area", "district", "age"),
            ),
        ),
    ),
)
EXAMPLES = (*LINES, *BEYOND_LINES)
