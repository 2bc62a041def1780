"""Runs a shell command with $URL set to a server on loopback, which serves the current folder.

Under /moved/ it redirects, under /cut/ it breaks off halfway, and under /pair/ it answers only once
two clients are waiting. Each path asked for is added to requests.log.
"""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PAIR = threading.Barrier(2, timeout=60)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        with Path("requests.log").open("a") as log:
            print(self.path, file=log)
        _, manner, rest = self.path.split("/", 2)
        if manner == "moved":
            self.send_response(302)
            self.send_header("Location", f"/plain/{rest}")
            self.end_headers()
            return
        if not Path(rest).is_file():
            self.send_error(404)
            return
        if manner == "pair":
            PAIR.wait()
        data = Path(rest).read_bytes()
        self.send_response(200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data[: len(data) // 2] if manner == "cut" else data)

    def log_message(self, *_: object) -> None:
        pass


def main() -> int:
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        environment["URL"] = f"http://127.0.0.1:{server.server_port}"
        return subprocess.run(["sh", "-c", sys.argv[1]], env=environment, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
