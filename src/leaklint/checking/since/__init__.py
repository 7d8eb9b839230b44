"""The findings at the merge base with a Git revision, which `--since` leaves out."""
