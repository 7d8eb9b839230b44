- id: leaklint
  name: leaklint
  description: Find data leakage in ML scripts and notebooks
  entry: leaklint --force-exclude
  language: python
  types_or: [python, jupyter, quarto]
  # leaklint starts its own workers, and one run reports a leak that spans files only once.
  require_serial: true
