"""The Open Graph Benchmark's scores. Its splits are known by their names."""

from leaklint.library.api import Framework, Kind, Verb, rows

OGB = Framework("ogb", rows(Kind.LOSS, "Evaluator", verbs={"eval": Verb.SCORE}))
