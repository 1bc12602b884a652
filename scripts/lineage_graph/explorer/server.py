"""Serve a site to this machine's own browser. Some browsers, such as Ubuntu's, cannot open a temporary file."""

import secrets
from collections.abc import Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from lineage_graph.errors import LineageError


class SiteServer(ThreadingHTTPServer):
    """The address has a random part, so that no other user or web page can guess it."""

    def __init__(self, files: Mapping[str, bytes], port: int) -> None:
        prefix = f"/{secrets.token_urlsafe(12)}/"
        self.files = {prefix + name: content for name, content in files.items()}
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise LineageError(f"Cannot listen on port {port}: {error.strerror}.") from error
        self.address = f"http://127.0.0.1:{self.server_port}{prefix}"


class _Handler(BaseHTTPRequestHandler):
    server: SiteServer

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        if (content := self.server.files.get(path)) is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/javascript" if path.endswith(".js") else "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *arguments: object) -> None:
        """The terminal has only the address."""
