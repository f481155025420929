"""A stand-in for the Hugging Face hub that serves one folder on a local port."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REPOSITORY = "someone/tiny-bart"
_COMMIT = "c0ffee" * 6 + "c0de"


class Hub(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder = folder
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        # While `flowing` is clear, the weights stop halfway, and `stalled` says so.
        self.flowing, self.stalled = threading.Event(), threading.Event()
        self.flowing.set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.flowing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients that hang up are the point of several tests."""


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._start()

    def do_GET(self):
        data = self._start()
        self.wfile.write(data[: len(data) // 2])
        if self.path.endswith(".safetensors"):
            self.server.stalled.set()
            self.server.flowing.wait()
        self.wfile.write(data[len(data) // 2 :])

    def _start(self):
        name = self.path.rpartition("/")[2]
        self.server.requests.append((self.command, name))
        file, data, headers = self.server.folder / name, b"", {"X-Repo-Commit": _COMMIT}
        if not self.path.startswith(f"/{REPOSITORY}/resolve/"):
            headers = {"X-Error-Code": "RepoNotFound"}
        elif not file.is_file():
            headers["X-Error-Code"] = "EntryNotFound"
        else:
            data = file.read_bytes()
            headers["ETag"] = f'"{hashlib.sha256(data).hexdigest()}"'
        self.send_response(404 if "X-Error-Code" in headers else 200)
        for header in {**headers, "Content-Length": len(data)}.items():
            self.send_header(*header)
        self.end_headers()
        return data

    def log_message(self, *_):
        pass
