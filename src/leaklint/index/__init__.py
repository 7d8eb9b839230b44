"""What the project's files define, import and call, found without the parser."""
