"""Gives every request an answer. pygls only logs one that it cannot read, and the editor waits."""

from typing import Any

from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest
from pygls.protocol import LanguageServerProtocol


class AnsweringProtocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        if not data.keys() >= {"jsonrpc", "id", "method"}:
            return super().structure_message(data)
        if self._shutdown:
            refusal: JsonRpcException = JsonRpcInvalidRequest("the server has shut down")
        else:
            try:
                return super().structure_message({"params": None, **data})
            except JsonRpcException:
                refusal = JsonRpcInvalidParams(f"the parameters do not fit {data['method']}")
        self._send_response(data["id"], error=refusal.to_response_error())
        raise refusal
