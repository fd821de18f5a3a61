"""What a column can hold."""

from typing import Literal

# Dates are days since 1970-01-01 and times are fractions of a day, so both fit like numbers.
Kind = Literal["number", "date", "time", "text"]
