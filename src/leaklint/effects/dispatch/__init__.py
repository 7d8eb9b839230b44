"""Routes a call, an attribute or a subscript to its effect, by the kind of value."""

# Importing a module registers its effects. The modules of this package import all the others.
from leaklint.effects.models import estimators, forecasting  # noqa: F401
from leaklint.effects.python import builtins  # noqa: F401
from leaklint.effects.tables import gaps  # noqa: F401
from leaklint.effects.time import window_functions  # noqa: F401
from leaklint.effects.wiring import hydra, options, pipelines  # noqa: F401
