"""Chromium, cut off from everything but this machine, and Jupyter servers for it to visit."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 120  # seconds; nothing waits this long unless the machine is very busy
OUTSIDE = re.compile(r"^(?!(http|ws)://127\.0\.0\.1[:/]|file:|data:|blob:|about:)")


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    return path


@pytest.fixture
def outside_requests():
    """What pages asked of other machines. It was blocked, and must be nothing."""
    urls = []
    yield urls
    assert urls == []


@pytest.fixture
def page(chromium, outside_requests):
    def note(request):
        if OUTSIDE.match(request.url):
            outside_requests.append(request.url)

    # Started for each test: Playwright's event loop would be in the way of other tests' kernels.
    with sync_playwright() as playwright:
        no_other_hosts = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(
            executable_path=chromium, args=[no_other_hosts, "--no-proxy-server"]
        )
        context = browser.new_context(viewport={"width": 1280, "height": 900}, locale="en-GB")
        context.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        context.on("request", note)
        context.route(OUTSIDE, lambda route: route.abort())
        opened = context.new_page()
        opened.on("websocket", note)
        yield opened
        browser.close()


@pytest.fixture
def serve(chromium, tmp_path):
    """Runs `python -m ARGUMENTS` as a Jupyter server, and gives its address and its token."""
    home = tmp_path / "jupyter"
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    unwanted = ("JUPYTER", "WORKBOOK", "MPLBACKEND")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(unwanted)}
    environment |= {name: str(home / name) for name in folders}
    environment["OPENBLAS_NUM_THREADS"] = "1"
    servers = []

    def start(*arguments, cwd=tmp_path):
        # If the port is taken meanwhile, Jupyter finds another, and says which in its runtime file.
        with socket.create_server(("127.0.0.1", 0)) as free:
            options = ["--no-browser", "--ip=127.0.0.1", f"--port={free.getsockname()[1]}"]
        command = [sys.executable, "-m", *map(str, arguments), *options]
        servers.append(subprocess.Popen(command, cwd=cwd, env=environment))
        return wait_for(servers[-1], home / "JUPYTER_RUNTIME_DIR")

    yield start
    for server in servers:
        stop(server)


def wait_for(server, runtime):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError, ValueError):
            about = json.loads((runtime / f"jpserver-{server.pid}.json").read_bytes())
            build_opener(ProxyHandler({})).open(about["url"] + "api", timeout=PATIENCE).close()
            return about["url"], about["token"]
        time.sleep(0.1)
    pytest.fail("The server did not start.")


def stop(server):
    if server.poll() is not None:
        return
    own = psutil.Process(server.pid)
    family = [own, *own.children(recursive=True)]
    server.terminate()
    with suppress(subprocess.TimeoutExpired):
        server.wait(15)
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    server.wait()
