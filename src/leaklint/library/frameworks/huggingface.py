"""Hugging Face. Only a method is known: `datasets` is also a common name for users' own modules."""

from leaklint.library.api import (
    Does,
    Framework,
    rows,
)

HUGGINGFACE = Framework("", {}, methods=rows(Does.SPLIT_IN_TWO, "train_test_split"))
