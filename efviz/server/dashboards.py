"""The course as Voila dashboards."""

import ipaddress
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jupyter_server.utils import url_path_join
from tornado.web import RedirectHandler
from traitlets.config import Config
from voila.app import Voila

from efviz.course import FRONT_PAGE
from efviz.server import forking
from efviz.server.environment import prepare
from efviz.server.websocket import DashboardConnection

ABANDONED_AFTER_S = 120
CHECK_EVERY_S = 30


class Dashboards(Voila):
    """Voila, with the front page in place of its list of files, and a token on any network."""

    token: str | None
    aliases = {**Voila.aliases, "ip": "Voila.ip"}  # noqa: RUF012

    def init_settings(self) -> dict[str, Any]:
        if not _is_loopback(self.ip) and not self.token:
            self.token, self.auto_token = None, True
        if forking.CAN_FORK:
            forking.warm_up()
        # With no token, only the Host header tells our own pages from another site's.
        return super().init_settings() | {
            "allow_remote_access": bool(self.token or self.auto_token)
        }

    def init_handlers(self) -> list[Any]:
        handlers = super().init_handlers()
        if Path(self.root_dir, FRONT_PAGE).is_file():
            target = {"url": url_path_join(self.base_url, "voila/render", FRONT_PAGE)}
            handlers.insert(0, (self.server_url, RedirectHandler, target | {"permanent": False}))
        return handlers


def serve_dashboards(
    folder: Path, *, port: int | None, browser: bool, flags: Sequence[str]
) -> None:
    """Serve until Ctrl-C, and then end every kernel."""
    config = Config()
    config.Voila.root_dir = str(folder)
    config.Voila.kernel_websocket_connection_class = DashboardConnection
    config.VoilaConfiguration.template = "efviz"
    config.VoilaConfiguration.allow_template_override = "NO"
    config.VoilaConfiguration.file_allowlist = [r"pictures[/\\][^/\\]+\.(png|jpe?g|gif|svg)"]
    # For tabs that vanish without a word. A page that is open keeps its kernel, however idle.
    config.MappingKernelManager.cull_idle_timeout = ABANDONED_AFTER_S
    config.MappingKernelManager.cull_interval = CHECK_EVERY_S
    # A restarted kernel would have no widgets, and the page offers to reopen itself.
    config.KernelManager.autorestart = False
    # A whole class may be waiting for the same cores.
    config.VoilaExecutor.startup_timeout = 300
    if os.name == "posix":
        # Sockets in a private folder. With ports, kernels that start together can clash.
        config.KernelManager.transport = "ipc"
    if forking.CAN_FORK:
        config.AsyncMappingKernelManager.kernel_manager_class = (
            f"{forking.__name__}.ForkingKernelManager"
        )
    if port is not None:
        config.Voila.port_retries = 0
    Dashboards.launch_instance([*prepare(port, browser=browser), *flags], config=config)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
