"""Merges what each checked file shows, and sends the editor what has changed."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from leaklint.lsp.checks import Outcome
from leaklint.lsp.editor import Editor
from leaklint.report.lsp import Json


class Sighting(NamedTuple):
    """A diagnostic, and the file whose check gave it."""

    entry: Path
    diagnostic: Json


class Publisher:
    def __init__(self, editor: Editor, send: Callable[[Json], None]) -> None:
        self._editor = editor
        self._send = send
        self._sent: dict[str, Json] = {}
        self._shown: dict[str, list[Sighting]] = {}

    def shown(self, uri: str) -> list[Sighting]:
        return self._shown.get(uri, [])

    def update(self, outcomes: Mapping[Path, Outcome], outdated: Collection[Path]) -> None:
        """Publish `outcomes`, except where the check of an `outdated` file has yet to have a say.

        An open file's check is always waited for. A closed caller's is waited for only where a
        diagnostic would otherwise vanish, and perhaps come back a moment later.
        """
        buffers = self._editor.buffers
        current: dict[str, list[Sighting]] = {}
        unsettled: set[str] = set()
        awaiting_a_caller: set[str] = set()
        for entry in dict.fromkeys([*buffers, *sorted(outcomes)]):
            parts = buffers[entry].parts if entry in buffers else ()
            found = outcomes[entry].diagnostics if entry in outcomes else {}
            for uri in (*(part.uri for part in parts if part.text is not None), *found):
                current.setdefault(uri, [])
                if entry in outdated:
                    (unsettled if entry in buffers else awaiting_a_caller).add(uri)
            for uri in () if entry in outdated else found:
                current[uri] += [Sighting(entry, each) for each in found[uri]]

        # Clear first: two spellings of a URI may be one file to the editor.
        for uri in self._sent.keys() - current.keys():
            self._show(uri, [])
            del self._sent[uri], self._shown[uri]
        for uri in current:
            sightings = self._distinct(uri, current[uri])
            loses_some = not _codes(sightings) >= _codes(self.shown(uri))
            if uri not in unsettled and not (uri in awaiting_a_caller and loses_some):
                self._show(uri, sightings)

    def _show(self, uri: str, sightings: list[Sighting]) -> None:
        params: Json = {"uri": uri, "diagnostics": [each.diagnostic for each in sightings]}
        if part := self._editor.parts.get(uri):
            params["version"] = part.version
        if params != self._sent.get(uri):
            self._send(params)
        self._sent[uri], self._shown[uri] = params, sightings

    def _distinct(self, uri: str, sightings: list[Sighting]) -> list[Sighting]:
        """Of the files that lead to one leak, the command's choice: the gravest, then a caller."""

        def rank(sighting: Sighting) -> tuple[int, bool]:
            buffer = self._editor.buffers.get(sighting.entry)
            is_own = buffer is not None and buffer.parts[0].uri == uri
            return sighting.diagnostic["severity"], is_own

        alike: dict[tuple[str, str], list[Sighting]] = {}
        for each in sightings:
            place = (each.diagnostic["code"], repr(each.diagnostic["range"]))
            alike.setdefault(place, []).append(each)
        return [min(group, key=rank) for group in alike.values()]


def _codes(sightings: list[Sighting]) -> Counter[str]:
    return Counter(each.diagnostic["code"] for each in sightings)
