"""Times, time series, and summaries as of a moment."""
