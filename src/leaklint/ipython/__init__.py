"""The IPython extension. The kernel records what ran, and a child process checks it."""
