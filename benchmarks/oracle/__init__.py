"""Compare leaklint with execution, on generated pipelines.

The generator does not know which of its programs leak. Each one is run with real pandas and
scikit-learn, and leaks if changing rows that the model must not learn from changes its input,
or if the labels that give its reported score also choose what is scored.
"""
