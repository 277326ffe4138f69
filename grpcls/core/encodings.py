"""The text of a file, in whichever usual encoding it was saved."""

from charset_normalizer import CharsetMatch, from_bytes

_ENCODINGS = ["utf_8", "utf_16", "cp1251", "cp1252"]


def best_reading(data: bytes) -> CharsetMatch | None:
    """Decode ``data``, or return None if it is no text.

    UTF-8 wins whenever it fits, since its symbols, such as ``≤``, can look like worse prose than
    the letters that a code page makes of them. For that reason no reading is too untidy either.
    """
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100)
    return min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
