"""Prophet. It takes its target inside the table."""

from leaklint.library.api import Framework, Kind, rows

PROPHET = Framework(
    "prophet fbprophet", rows(Kind.FORECASTER, "Prophet", target_column="y"), keywords="df as data"
)
