"""Parts of dates, which count in days since 1970."""

from collections.abc import Callable
from typing import Any

import numpy as np

MILLISECONDS_A_DAY = 86_400_000
FURTHEST = 1e7  # days; no date lies beyond


def _part(of_moment: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def part(days: Any) -> Any:
        known = np.abs(days) < FURTHEST
        # Rounded, or 07:00 as a fraction of a day could fall just short of its hour.
        moments = np.rint(np.where(known, days, 0) * MILLISECONDS_A_DAY).astype("datetime64[ms]")
        return np.where(known, of_moment(moments), np.nan)

    return part


def _count(moments: Any, unit: str) -> Any:
    return moments.astype(f"datetime64[{unit}]").astype(np.int64)


DATE_PARTS = {
    "year": _part(lambda moments: _count(moments, "Y") + 1970),
    "month": _part(lambda moments: _count(moments, "M") % 12 + 1),
    "weekday": _part(lambda moments: (_count(moments, "D") + 3) % 7 + 1),  # Monday is 1
    "hour": _part(lambda moments: _count(moments, "h") % 24),
}
