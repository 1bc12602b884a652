"""A small HTTP server on loopback, whose answers a test chooses."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit


@contextmanager
def stand_in(answer):
    """`answer(request)` gives a status, a body and perhaps headers. Yields the `address` and the `requests` so far."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
            query = dict(parse_qsl(url.query))
            requests.append(
                request := SimpleNamespace(
                    method=self.command, path=url.path, query=query, headers=self.headers, body=body
                )
            )
            status, content, *headers = answer(request)
            content = content if isinstance(content, bytes) else json.dumps(content).encode()
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in ({"Content-Length": len(content)} | dict(*headers)).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(content)

        def do_POST(self):
            self.do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield SimpleNamespace(address=f"http://127.0.0.1:{server.server_port}", requests=requests)
        finally:
            server.shutdown()
