"""SQL queries, read as operations on tables. sqlglot is imported when the first one is met."""
