"""The recorded facts, read as a whole: which model was judged on which rows, and what shaped it."""
