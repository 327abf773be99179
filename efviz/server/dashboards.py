"""The course as Voila dashboards."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jupyter_server.utils import url_path_join
from tornado.web import RedirectHandler
from traitlets.config import Config
from voila.app import Voila

from efviz.course import FRONT_PAGE
from efviz.server.environment import prepare
from efviz.server.websocket import ImmediateConnection


class Dashboards(Voila):
    """Voila, with the front page in place of its list of files."""

    def init_handlers(self) -> list[Any]:
        front_page = url_path_join(self.base_url, "voila/render", FRONT_PAGE)
        redirect = (self.server_url, RedirectHandler, {"url": front_page, "permanent": False})
        return [redirect, *super().init_handlers()]


def serve_dashboards(
    folder: Path, *, port: int | None, browser: bool, flags: Sequence[str]
) -> None:
    """Serve on loopback until Ctrl-C, and then end every kernel."""
    config = Config()
    config.Voila.root_dir = str(folder)
    config.Voila.kernel_websocket_connection_class = ImmediateConnection
    config.VoilaConfiguration.template = "efviz"
    # For tabs that vanish without a word. A page that is still loading counts as idle too.
    config.MappingKernelManager.cull_idle_timeout = 600
    config.MappingKernelManager.cull_interval = 60
    if port is not None:
        config.Voila.port_retries = 0
    Dashboards.launch_instance([*prepare(port, browser=browser), *flags], config=config)
