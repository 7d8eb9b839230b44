"""The rules, and the precedence between them."""
