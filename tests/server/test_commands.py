import signal
import socket
from urllib.request import urlopen

import psutil
import pytest

from efviz.cli import main
from tests.browser.driving import serving


@pytest.mark.parametrize(
    ("repository", "spec"),
    [
        ("https://github.com/ada/course", "gh/ada/course/HEAD"),
        ("github.com/ada/course.git/", "gh/ada/course/HEAD"),
        ("git@github.com:ada/course.git", "gh/ada/course/HEAD"),
        ("https://me:secret@github.com/ada/course/tree/term/1", "gh/ada/course/term%2F1"),
        ("https://gitlab.com/uni/stats/course/-/tree/v1", "gl/uni%2Fstats%2Fcourse/v1"),
        ("https://git.example.org/a/b", "git/https%3A%2F%2Fgit.example.org%2Fa%2Fb/HEAD"),
    ],
)
def test_links_open_each_lesson_both_ways(repository, spec, capsys):
    assert main(["links", repository]) == 0
    printed = capsys.readouterr().out.split()
    launch = f"https://mybinder.org/v2/{spec}?urlpath="
    assert f"{launch}voila%2Frender%2Flessons%2F04-dice.ipynb" in printed
    assert f"{launch}lab/tree/lessons/index.ipynb" in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["links", "my course"], "web address of a public repository"),
        (["links", "https://github.com/ada"], "web address of a public repository"),
        (["lap"], "no command 'lap'"),
        (["--port", "70000"], "from 1 to 65535"),
    ],
)
def test_bad_arguments_are_explained(arguments, cause, capsys, monkeypatch):
    monkeypatch.setattr("os.environ", {})
    assert main(arguments) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("command", [[], ["lab"]])
def test_a_busy_port_ends_cleanly(command, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.environ", {})
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert main([*command, "--port", str(busy.getsockname()[1])]) == 1
    assert "address already in use" in capsys.readouterr().err


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_stopping_the_server_leaves_no_kernel(ending):
    with serving() as server:
        with urlopen(server.url) as front_page:
            assert b"How loaded is this die?" in front_page.read()
        kernels = psutil.Process(server.process.pid).children(recursive=True)
        assert kernels
        server.process.send_signal(ending)
        assert server.process.wait(30) == 0
        assert not psutil.wait_procs(kernels, timeout=10)[1]
        assert "Traceback" not in server.log.read_text()
