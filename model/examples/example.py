"""An example: some data, and a short lesson on them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from model.core.translation import _
from model.data.table import Table
from model.document.document import Document
from model.fitting.spec import Spec
from model.views.display import Display

Random = np.random.Generator
Data = dict[str, Any]


@dataclass(frozen=True)
class LessonStep:
    """A sentence, and the whole set-up that it speaks of."""

    text: str
    tab: str = "descent"  # after a slash, a choice within it
    display: Display = field(default_factory=Display)
    spec: Spec | None = None  # in place of the example's own
    excluded: tuple[int, ...] = ()
    cells: Mapping[tuple[str, int], float] = field(default_factory=dict)  # by column and row
    plays: bool = False


@dataclass(frozen=True)
class Example:
    title: str
    draw: Callable[[Random], Data]
    spec: Spec
    steps: tuple[LessonStep, ...]
    credit: str = _("Generated data.")
    seed: int = 3

    @cached_property
    def table(self) -> Table:
        return Table.of(self.draw(np.random.default_rng(self.seed)))

    @cached_property
    def documents(self) -> tuple[Document, ...]:
        """For each step. Those that change nothing share theirs."""
        usual, documents = Document(self.table, (self.spec,)), []
        for step in self.steps:
            document = usual.with_spec(step.spec) if step.spec else usual
            for (name, row), value in step.cells.items():
                document = document.with_table(document.table.put([row], {name: value}))
            if step.excluded:
                document = document.excluding(np.array(step.excluded))
            documents.append(document)
        return tuple(documents)

    def opened(self) -> tuple[Document, Display]:
        return self.documents[0], self.steps[0].display
