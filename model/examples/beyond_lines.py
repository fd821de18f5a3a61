"""The examples of curves, classes and structure."""

from model.core.translation import _
from model.examples import data
from model.examples.example import Example, LessonStep
from model.fitting.spec import Spec
from model.methods.classifiers.five import NAIVE_BAYES, PASSIVE_AGGRESSIVE
from model.methods.curve.result import CURVE
from model.methods.factors.result import FACTORS
from model.methods.generalised.logistic import LOGISTIC
from model.methods.k_means.result import K_MEANS
from model.views.display import Display

BEYOND_LINES = (
    Example(
        _("Dose-response"),
        data.doses,
        Spec.of(CURVE, "effect", "dose", library="dose-response"),
        (
            LessonStep(
                _(
                    "The EC50, about 6, is the dose that gives half the effect. Move the sliders"
                    " below to see what each parameter does."
                ),
                "parameters",
            ),
            LessonStep(
                _("No formula gives the best curve. The solver finds it in a few jumps."),
                plays=True,
            ),
        ),
    ),
    Example(
        _("Pass or fail"),
        data.exams,
        Spec.of(LOGISTIC, "result", "hours"),
        (
            LessonStep(
                _(
                    "Passes and failures overlap, so logistic regression gives a chance. It is"
                    " even at about 5 hours of study."
                ),
                display=Display(bands=True),
            ),
            LessonStep(
                _("Descent finds this curve too. Its loss punishes a confident miss the most."),
                plays=True,
            ),
            LessonStep(
                _("Seven hours give a chance of about 87%. Type other hours below."),
                "predict",
                Display(typed={"hours": "7"}),
            ),
        ),
        seed=1,
    ),
    Example(
        _("Two classes"),
        data.seeds,
        Spec.of(PASSIVE_AGGRESSIVE, "variety", "length", "width"),
        (
            LessonStep(
                _(
                    "The two varieties overlap, so no straight boundary gets every seed right."
                    " Click to add seeds, and it follows."
                ),
                "steps",
            ),
            LessonStep(_("This method learns from one seed at a time."), "steps", plays=True),
            LessonStep(
                _("The confusion matrix counts its mistakes on seeds that it had not seen."),
                "confusion",
            ),
        ),
    ),
    Example(
        _("Short texts"),
        data.messages,
        Spec.of(NAIVE_BAYES, "kind", "message", prose=True),
        (
            LessonStep(
                _("Each word is evidence. “Free” speaks most for spam, and “lunch” for a friend."),
                "terms",
            ),
            LessonStep(
                _("This new message is taken for spam. Type one of your own."),
                "predict",
                Display(typed={"message": "Win a free lunch"}),
            ),
        ),
    ),
    Example(
        _("Clusters"),
        data.clusters,
        Spec.of(K_MEANS, None, "x", "y", k=3),
        (
            LessonStep(_("No row has a label. k-means finds three clusters by itself."), "steps"),
            LessonStep(
                _(
                    "Each point joins its nearest centre, and each centre moves to the mean of its"
                    " points. It takes several rounds to settle."
                ),
                "steps",
                plays=True,
            ),
            LessonStep(
                _("Asked for five, it finds five. But the silhouette is highest at three."),
                "steps",
                spec=Spec.of(K_MEANS, None, "x", "y", k=5),
            ),
        ),
    ),
    Example(
        _("Factors"),
        data.marks,
        Spec.of(FACTORS, None, *data.SUBJECTS),
        (
            LessonStep(
                _(
                    "Two abilities lie behind six marks. One loads on reading, writing and history,"
                    " and the other on algebra, geometry and physics."
                ),
                "loadings",
            ),
            LessonStep(
                _("Unrotated, the two explain just as much, but every mark loads on the first."),
                "loadings",
                spec=Spec.of(FACTORS, None, *data.SUBJECTS, rotate=False),
            ),
        ),
    ),
)
