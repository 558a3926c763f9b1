"""What the Python tests share: the pages' server, and ChromeDriver."""

import contextlib
import functools
import http.server
import os
import shutil
import socket
import subprocess
import threading
import time
from pathlib import Path

# Nothing but loopback is dialled: that alone goes round the proxy, which does not exist.
CHROME_ARGUMENTS = [
    "--headless",
    "--window-size=1280,887",
    "--proxy-server=127.0.0.1:9",
    "--disable-background-networking",
    "--disable-component-update",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


class Pages(http.server.SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        if self.path.startswith("/never"):
            # This returns when the browser gives up.
            self.rfile.read(1)
            self.close_connection = True
        else:
            super().do_GET()

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_):
        pass


def serve_pages():
    handler = functools.partial(Pages, directory=Path(__file__).parent / "pages")
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    server.handle_error = lambda *_: None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def wait_until(what, holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline, f"Gave up waiting until {what}"
        time.sleep(0.02)


@contextlib.contextmanager
def chromedriver():
    """Gives its address, and the capabilities that it needs."""
    process = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
    try:
        started = next(line for line in process.stdout if "started successfully" in line)
        options = {"binary": shutil.which("chromium"), "args": CHROME_ARGUMENTS}
        yield f"http://127.0.0.1:{int(started.split()[-1].rstrip('.'))}", {"goog:chromeOptions": options}
    finally:
        process.terminate()
        process.wait()


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
