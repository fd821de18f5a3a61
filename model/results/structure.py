"""What the methods with no response share."""

from dataclasses import dataclass

import numpy as np

from model.core.translation import _
from model.document.document import Document
from model.fitting.method import Purpose
from model.fitting.options import Options, option
from model.results.division import Coded
from model.results.result import Result


@dataclass(frozen=True)
class HowMany(Options):
    k: int = option(
        2,
        _("How many"),
        help=_("how many to find"),
        between=(1, 1000),
        usual=range(1, 13),
        flag="-k",
        required=True,
        place="first",
    )


class Structure(Result):
    purpose = Purpose.STRUCTURE

    @classmethod
    def response(cls, document: Document) -> Coded:
        return Coded(np.zeros(document.table.size))

    def how(self) -> list[str]:
        return [_("The number sought was k = {k}.").format(k=self.spec.options.k)]
