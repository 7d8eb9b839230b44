"""From paths to the findings that the user asked for: discovery, cache, workers and fixes."""
