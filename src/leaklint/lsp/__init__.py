"""The language server. Checks run in worker processes, which never import pygls."""


def main() -> None:
    from leaklint.lsp.server import serve

    serve()
