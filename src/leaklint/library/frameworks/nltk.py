"""NLTK. It has no rows, so each of its functions keeps the rows that it is given."""

from leaklint.library.api import (
    Framework,
)

NLTK = Framework(
    "nltk",
    {},
)
