- id: leaklint
  name: leaklint
  description: Find data leakage in ML scripts and notebooks
  entry: leaklint --force-exclude --only-python
  language: python
  # identify before 2.6.20 rejects the tag `quarto`, so leaklint picks its own kinds of file.
  types: [text]
  # leaklint starts its own workers, and one run reports a leak that spans files only once.
  require_serial: true
