"""One file for each rule, with one query over the lineage."""
