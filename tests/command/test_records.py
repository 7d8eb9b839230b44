"""What the cache gives back is what it was given, down to the types."""

import pytest

from leaklint.checking.cache import Cache
from leaklint.checking.outcomes import Outcome
from leaklint.checking.records import from_json
from tests.command.samples import CALLER, HELPER, LEAKY


def test_an_outcome_comes_back_from_the_disk_as_it_was(project, monkeypatch):
    stored, store = {}, Cache.store

    def recorded(cache, key, value, **how):
        stored[key] = value
        store(cache, key, value, **how)

    monkeypatch.setattr(Cache, "store", recorded)
    idle = "x = 1  # leaklint: ignore\n"
    project.write({"features.py": HELPER, "train.py": CALLER, "a.py": LEAKY + idle})
    project.findings()
    outcomes = {key: each for key, each in stored.items() if isinstance(each, Outcome)}
    assert any(f.fix for each in outcomes.values() for f in each.review.findings)
    for key, outcome in outcomes.items():
        loaded = Cache(project.root / ".leaklint_cache").load(key, Outcome)
        assert repr(loaded) == repr(outcome)
        causes = [[f.causes for f in each.review.findings] for each in (loaded, outcome)]
        assert repr(causes[0]) == repr(causes[1])


def test_a_type_that_json_cannot_tell_apart_is_refused():
    with pytest.raises(TypeError, match="cannot hold"):
        from_json(b"1", int | str)
