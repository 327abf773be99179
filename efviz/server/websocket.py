"""The websocket between a page and its kernel."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from tornado.web import HTTPError

PROTOCOL = "v1.kernel.websocket.jupyter.org"
_WORD = 8
_MOST_PARTS = 1000


class ImmediateConnection(ZMQChannelsWebsocketConnection):
    """Without Nagle's algorithm, which holds a drag under 20 frames a second."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


class DashboardConnection(ImmediateConnection):
    """Lets through only well-formed messages of the binary protocol, which every browser speaks.

    Voila reads the first eight bytes of any binary message as its number of parts, and builds a
    list that long. In the older protocol they mean something else and come to about 10¹⁸, so one
    picture sent to such a client would take the whole server's time and memory.
    """

    async def prepare(self) -> None:
        offered = self.websocket_handler.request.headers.get("Sec-WebSocket-Protocol", "")
        if PROTOCOL not in (each.strip() for each in offered.split(",")):
            raise HTTPError(400, f"This server speaks only {PROTOCOL}.")
        await super().prepare()

    def handle_incoming_message(self, incoming_msg: Any) -> None:
        is_binary = isinstance(incoming_msg, bytes)
        if is_binary and 0 < int.from_bytes(incoming_msg[:_WORD], "little") <= _MOST_PARTS:
            super().handle_incoming_message(incoming_msg)
        else:
            self.websocket_handler.close(1002, "Malformed message")
