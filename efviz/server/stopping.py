"""Let a Jupyter server that has been told to stop finish the requests that it has begun.

Jupyter halts its event loop wherever it is. A file that was being saved is left empty, and Python
waits for ever on the thread that served it, which ends only when the request does.
"""

import asyncio
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from jupyter_server.serverapp import ServerApp
from tornado.httpserver import HTTPServer
from tornado.web import RequestHandler
from tornado.websocket import WebSocketHandler

GRACE_S = 5.0  # A hub allows ten seconds, and the kernels take some of them.


@contextmanager
def finishing_requests() -> Iterator[None]:
    """Launch the server inside this block."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        # Without a terminal, Jupyter lets it raise, even in the middle of a save.
        signal.signal(signal.SIGINT, lambda *_: signal.raise_signal(signal.SIGTERM))
    yield
    if not ServerApp.initialized():
        return
    loop = asyncio.get_event_loop()
    draining = loop.create_task(_drain(ServerApp.instance().http_server))
    draining.add_done_callback(lambda _: loop.stop())
    while not draining.done():  # Each further Ctrl-C halts the loop again.
        loop.run_forever()
    draining.result()


async def _drain(server: HTTPServer) -> None:
    # Open tabs would go on asking, over the connections that they hold.
    server.stop()
    await server.close_all_connections()
    if requests := set(filter(_is_a_request, asyncio.all_tasks())):
        _, stuck = await asyncio.wait(requests, timeout=GRACE_S)
        for request in stuck:
            request.cancel()
        await asyncio.gather(*stuck, return_exceptions=True)


def _is_a_request(task: asyncio.Task[object]) -> bool:
    """Tornado lists none, but runs each as a task of its handler. A websocket's never ends."""
    owners = [frame.f_locals.get("self") for frame in task.get_stack()]
    return any(
        isinstance(owner, RequestHandler) and not isinstance(owner, WebSocketHandler)
        for owner in owners
    )
