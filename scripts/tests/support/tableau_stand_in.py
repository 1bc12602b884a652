"""As much of Tableau's REST API as a load uses, on loopback. It gives two items to a page."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

SECRET, SESSION = "the-secret-of-the-token", "the-token-of-the-session"


class StandIn(ThreadingHTTPServer):
    """`faults` has the first answers for a pattern of addresses: (status, headers, body), or None to hang up."""

    def __init__(self, lists, files):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.lists, self.files, self.faults, self.requests, self.login = lists, files, {}, [], ""
        self.address = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, address, token, body):
        path, query = urlsplit(address).path, parse_qs(urlsplit(address).query)
        if path.endswith("/serverInfo"):
            return xml(
                "<serverInfo><productVersion build='1'>2025.1</productVersion>"
                "<restApiVersion>3.25</restApiVersion></serverInfo>"
            )
        if path == "/api/3.25/auth/signin" and SECRET in body:
            self.login = body
            return xml(f"<credentials token='{SESSION}'><site id='s' contentUrl=''/><user id='me'/></credentials>")
        if token != SESSION:
            return 401, {}, f"<error>{body}</error>".encode()
        if path.endswith("/signout"):
            return 204, {}, b""
        kind, _, rest = path.removeprefix("/api/3.25/sites/s/").partition("/")
        if rest.endswith("/content"):
            return 200, {"Content-Disposition": 'name="file"; filename="a"'}, self.files[rest.partition("/")[0]]
        if rest:
            return xml("".join(each for each in self.lists[kind] if f"id='{rest}'" in each))
        items, number = self.lists[kind], int(query["pageNumber"][0])
        page = "".join(items[2 * number - 2 : 2 * number])
        page = page if "includeUsageStatistics" in query else re.sub("<usage[^>]*>", "", page)
        return xml(
            f"<pagination pageNumber='{number}' pageSize='2' totalAvailable='{len(items)}'/><{kind}>{page}</{kind}>"
        )


def xml(body):
    return 200, {}, f"<tsResponse xmlns='http://tableau.com/api'>{body}</tsResponse>".encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.requests.append(f"{self.command} {self.path}")
        faults = next((each for key, each in self.server.faults.items() if each and re.search(key, self.path)), None)
        answer = faults.pop(0) if faults else self.server.answer(self.path, self.headers["X-Tableau-Auth"], body)
        if answer:
            self.send_response(answer[0])
            for name, value in {"Content-Length": len(answer[2]), **answer[1]}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(answer[2])

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        """Silent."""
