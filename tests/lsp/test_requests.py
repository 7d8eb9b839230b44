"""Every request gets one answer, however it is malformed."""

import json
import re
import subprocess

from lsprotocol import types

from tests.lsp.user import SERVER

START = {"method": "initialize", "params": {"capabilities": {}}}
PLACE = {"textDocument": {"uri": "file:///unopened.py"}, "position": {"line": 0, "character": 0}}
HOVER = {"method": "textDocument/hover", "params": PLACE}


def answers(*requests):
    """Each request's error code, or None for a result."""
    messages = [{**request, "id": number} for number, request in enumerate(requests)]
    bodies = [json.dumps({"jsonrpc": "2.0", **each}) for each in (*messages, {"method": "exit"})]
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()
    output = subprocess.run(SERVER.server_command, input=sent, capture_output=True, timeout=60)
    replies = map(
        json.loads, re.split(rb"Content-Length.*?\r\n\r\n", output.stdout, flags=re.S)[1:]
    )
    codes = [(each["id"], each.get("error", {}).get("code")) for each in replies if "id" in each]
    assert [number for number, _ in codes] == list(range(len(requests)))
    return [code for _, code in codes]


def test_wrong_parameters_are_refused_and_the_server_carries_on():
    methods = ["initialize", "textDocument/hover", "textDocument/codeAction", "textDocument/rename"]
    shapes = [{}, *({"params": each} for each in ({}, None, [], 7, {"textDocument": {}}))]
    wrong = [{"method": method, **shape} for method in methods for shape in shapes]
    refused = [types.ErrorCodes.InvalidParams] * len(wrong)
    assert answers(START, *wrong, HOVER) == [None, *refused, None]


def test_unknown_early_and_late_requests_are_answered():
    early, *others = answers(HOVER, START, {"method": "unknown"}, {"method": "shutdown"}, HOVER)
    assert early is not None
    assert others == [None, types.ErrorCodes.MethodNotFound, None, types.ErrorCodes.InvalidRequest]
