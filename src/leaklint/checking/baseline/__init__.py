"""The file of known findings, which a run leaves out."""
