"""Which encoding a text file is in."""

import re
from pathlib import Path

import chardet

from model.core import progress
from model.core.notices import Refusal
from model.core.translation import _

PIECE_BYTES, MOST_PIECES = 50_000, 8
PLAIN_WORDS = 200  # more would drown the few that tell
# The first bytes stay together, as they may be the signature of a picture.
WORD = re.compile(rb'(?s)\A.{8}[^\s,;"]*|[^\s,;"]+')
ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
# A lone £ or ² fits many encodings. These tip such a tie to the Western one.
ENGLISH = b" the and of"


def find_encoding(path: Path) -> str:
    """Digits and repeats drown the detector, so it is given each word once."""
    words: dict[bytes, None] = {}
    pieces = 0
    with path.open("rb") as file:
        while pieces < MOST_PIECES and (piece := file.read(PIECE_BYTES) + file.readline()):
            progress.report()
            if not words or not piece.isascii():
                pieces += 1
                for word in dict.fromkeys(WORD.findall(piece.translate(ZEROS))):
                    if len(words) < PLAIN_WORDS or not word.isascii():
                        words[word] = None
    sample = b" ".join(words) + ENGLISH
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(sample, encoding_era=era, max_bytes=len(sample), prefer_superset=False)
    if found["encoding"] is None:
        kind = found["mime_type"] or ""
        if kind.startswith("image/"):
            raise Refusal(_("it holds a picture, not a table"))
        message = _("it holds binary data ({kind}), not a table")
        raise Refusal(message.format(kind=kind))
    return found["encoding"]
