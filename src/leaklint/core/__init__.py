"""The vocabulary that every layer shares: spans, findings, edits, rules and settings."""
