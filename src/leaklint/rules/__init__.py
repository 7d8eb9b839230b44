"""The rules: each is one file with one query over the lineage."""
