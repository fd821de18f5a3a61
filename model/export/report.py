"""What a report says, and its page of HTML. Its plots are drawn elsewhere."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from model.core.notices import Notice, Refusal
from model.core.text.phrases import listing, rows_counted, shortened
from model.core.translation import _, ngettext
from model.descent.run import Run
from model.descent.verdict import verdict
from model.export import summary
from model.export.command import command, needs_project, project_name
from model.export.discretion import unquoted, without_notes
from model.export.methods import methods
from model.export.templates import render
from model.results.result import Result
from model.views.sheet import Heading, Sheet

# A page has room for so many; the workbook holds them all.
MOST_ROWS, MOST_COLUMNS, MOST_LISTED = 300, 7, 30


@dataclass(frozen=True)
class Picture:
    title: str
    png: bytes

    @property
    def address(self) -> str:
        return "data:image/png;base64," + base64.b64encode(self.png).decode()


@dataclass(frozen=True)
class Report:
    analysis: Result
    run: Run | None = None
    with_notes: bool = False  # whether it may quote the rows of the file that are not data
    saved_as: str | None = None  # the project that holds this very analysis, if one does

    def __post_init__(self) -> None:
        if not self.analysis.training:
            raise Refusal(_("A report needs the rows that were fitted."))

    @property
    def title(self) -> str:
        spec = self.analysis.spec
        predictors = listing(spec.predictors, 3)
        if not spec.response:
            return _("{label} of {predictors}").format(
                label=self.analysis.method.label, predictors=predictors
            )
        return (
            _("{response_label} from {predictors}").format(
                response_label=spec.response_label, predictors=predictors
            )
            if predictors
            else spec.response_label
        )

    @property
    def subtitle(self) -> str:
        analysis, receipt = self.analysis, self.analysis.document.receipt
        parts = (
            analysis.method.label,
            rows_counted(analysis.model.n),
            receipt.name if receipt else "",
        )
        return "  ·  ".join(filter(None, [*parts, analysis.remark]))

    @cached_property
    def sheets(self) -> list[Sheet]:
        return summary.all_sheets(self.analysis, summary.Extras(self.run))

    @property
    def notices(self) -> list[Notice]:
        """About the fit. Those about the file and the edits are under `data`."""
        analysis, receipt = self.analysis, self.analysis.document.receipt
        elsewhere = [*analysis.disclosures, *(receipt.notices if receipt else ())]
        own = [n for n in analysis.notices if n.level == "warning" or n not in elsewhere]
        own = own if self.with_notes else list(map(unquoted, own))
        return [*own, *([verdict(self.run)] if self.run else [])]

    @property
    def data(self) -> list[str]:
        receipt = self.analysis.document.receipt
        receipt = receipt if self.with_notes else receipt and without_notes(receipt)
        lines = (
            receipt.lines if receipt else [_("The data were entered or generated in Leastwise.")]
        )
        if len(lines) > MOST_LISTED:
            lines = [
                *lines[:MOST_LISTED],
                _("… and {n:,} more.").format(n=len(lines) - MOST_LISTED),
            ]
        edits = []
        for notice in self.analysis.disclosures:
            rows = [f"{row + 1:,}" for row in notice.rows[:MOST_LISTED].tolist()]
            which = ngettext("{what} (row {rows}).", "{what} (rows {rows}).", len(notice.rows))
            listed = listing(rows, MOST_LISTED, len(notice.rows))
            with_rows = which.format(what=notice.text.rstrip(".。"), rows=listed)
            edits.append(with_rows if rows and notice.code != "split" else notice.text)
        return [*(shortened(line, 400) for line in lines), *edits]

    @property
    def paragraphs(self) -> dict[str, str]:
        document = self.analysis.document
        lead = _("This command gives the same results")
        if needs_project(self.analysis) and not self.saved_as:
            lead = _(
                "This command gives the same results, once the work as it now stands is saved as"
                " {file}"
            ).format(file=project_name(document))
        return {
            "methods": methods(self.analysis, self.run),
            "lead": lead,
            "command": command(self.analysis, self.run, self.saved_as),
        }

    def html(self, main: Picture, others: Sequence[Picture], paper: bool = False) -> str:
        pieces = [piece for sheet in self.sheets for piece in _fitting_a_page(sheet)]
        return render(
            "report.html.jinja",
            report=self,
            equation=shortened(self.analysis.equation, 1500),
            sheets=pieces,
            main=main,
            others=others,
            paper=paper,
            **self.paragraphs,
        )


def _fitting_a_page(sheet: Sheet) -> Iterator[Sheet]:
    """A wide table goes on in further ones, and a very long one is cut short, and says so."""
    width = len(sheet.rows[0][1]) if sheet.rows else 0
    rows, most = sheet.rows[:MOST_ROWS], MOST_COLUMNS * 3
    if len(sheet.rows) > MOST_ROWS or width > most:
        rows = (*rows, (Heading(_("The rest is in the workbook.")), ("",) * width))
    for start in range(0, min(width, most), MOST_COLUMNS):
        span = slice(start, start + MOST_COLUMNS)
        part = tuple((heading, entries[span]) for heading, entries in rows)
        yield replace(sheet, columns=sheet.columns[span], rows=part)
