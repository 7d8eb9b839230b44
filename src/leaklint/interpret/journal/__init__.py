"""A record of one run of the interpreter, from which a fix proves its conditions.

The interpreter guesses where it cannot know, since a finding may rest on a likely reading. The
journal does not: whatever it cannot follow becomes unknown, and equal to nothing else.
"""
