"""Read a tool's API. Nothing that is sent here goes on to another host, or into a message."""

import os
from typing import Any
from urllib.parse import urlsplit

import orjson
import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from lineage_graph.errors import LineageError
from lineage_graph.redaction import bare_address

TIMEOUT_SECONDS = 10, 120  # to connect, and between two bytes
MAX_ANSWER_BYTES = 500 * 10**6


class _Retry(Retry):
    def parse_retry_after(self, retry_after: str) -> float:
        """One that is neither whole seconds nor a date leaves the wait to the backoff."""
        try:
            return super().parse_retry_after(retry_after)
        except InvalidHeader:
            return 0


RETRY = _Retry(
    total=6,
    connect=1,
    read=2,
    other=0,
    status_forcelist=(429, 502, 503, 504),
    allowed_methods=None,  # the only POST is a login
    backoff_factor=0.5,
    retry_after_max=300,
    raise_on_status=False,
)


class RefusedError(LineageError):
    """The server answered, and not with what was asked for. For one item of many, that is a gap and no failure."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Server:
    def __init__(self, tool: str, address: str) -> None:
        self.tool, self.address, self.session = tool, checked_address(address), new_session()
        self.scope = self.address.partition("://")[2].lower()

    def get(self, path: str, **parameters: Any) -> Any:
        return self._json("GET", path, params=parameters)

    def log_in(self, path: str, body: dict[str, Any]) -> Any:
        return self._json("POST", path, json=body)

    def _json(self, method: str, path: str, **request: Any) -> Any:
        where = f"{self.tool} at {self.address}"
        try:
            with self.session.request(method, self.address + path, stream=True, **request) as answer:
                if not answer.ok or answer.is_redirect:
                    raise RefusedError(_refusal(where, path, answer), answer.status_code)
                body = bytearray()
                for chunk in answer.iter_content(2**20):
                    body += chunk
                    if len(body) > MAX_ANSWER_BYTES:
                        raise LineageError(f"{where} sent more than the limit of {MAX_ANSWER_BYTES // 10**6} MB.")
            return orjson.loads(body)
        except requests.RequestException as error:
            raise LineageError(f"Cannot reach {where}: {failure_of(error)}.") from None
        except orjson.JSONDecodeError:
            raise RefusedError(f"{self.address}{path} gave no JSON. Is that {self.tool}'s address?", 200) from None


class _Session(requests.Session):
    def request(self, *arguments: Any, **named: Any) -> requests.Response:
        """A redirect would carry a key, or a login's body, to wherever it points."""
        return super().request(*arguments, **{"timeout": TIMEOUT_SECONDS, **named, "allow_redirects": False})


def new_session() -> requests.Session:
    session = _Session()
    session.auth = lambda request: request  # or a line of ~/.netrc would replace our own header
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=RETRY))
    return session


def checked_address(address: str) -> str:
    try:
        parts = urlsplit(address.strip())
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if "@" in address:
        raise LineageError("An address must hold no login. Credentials come from the environment.")
    if not is_address:
        raise LineageError(f"{bare_address(address)} is no address such as https://bi.example.com.")
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}"


def credential(name: str, *, is_trimmed: bool = True) -> str | None:
    """A password may begin or end with a space."""
    value = os.environ.get(name, "").strip(None if is_trimmed else "\r\n")
    if not value.isprintable():
        raise LineageError(f"{name} holds a line break or another control character.")
    return value or None


def failure_of(error: requests.RequestException) -> str:
    """In our own words, since the library's may quote a header."""
    text = str(error)
    if isinstance(error, requests.exceptions.SSLError):
        return "its certificate is not trusted, or it does not speak https. REQUESTS_CA_BUNDLE can name your own"
    if isinstance(error, requests.Timeout) or "timed out" in text:
        return "it did not answer in time"
    if "NameResolutionError" in text:
        return "no host has that name"
    return "it refused the connection" if "refused" in text else "the connection failed"


def _refusal(where: str, path: str, answer: requests.Response) -> str:
    status = answer.status_code
    if answer.is_redirect:
        elsewhere = bare_address(answer.headers["location"].partition("?")[0])[:200]
        return f"{where} redirects to {elsewhere!r}, which is not followed. Give the address that answers itself."
    if status in (401, 403):
        return f"{where} refused the credentials for {path} (HTTP {status})."
    return f"{where} answered HTTP {status} for {path}.{' Is that its address?' if status == 404 else ''}"
