"""The one HTML page, with its style and scripts inside it, and the form in which data reaches it."""

import gzip
import html
import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import Any

import orjson

MARK = '<meta name="generator" content="lineage_graph">'
_STATIC = Path(__file__).parent / "static"


def page(title: str, start: dict[str, Any]) -> str:
    """`start` is what static/main.js is given. A browser loads no module from a file, so each is a data address."""
    sources = {file.relative_to(_STATIC).as_posix(): file.read_bytes() for file in sorted(_STATIC.rglob("*.js"))}
    modules = {f"explorer/{name}": f"data:text/javascript;base64,{_base64(code)}" for name, code in sources.items()}
    imports, entry = json.dumps({"imports": modules}), 'import "explorer/main.js";'
    style = "".join(_read(file) for file in sorted(_STATIC.glob("*.css")))
    files = "'self' file: " if "folder" in start else ""
    policy = (
        f"default-src 'none'; script-src {files}data: {_allowed(imports)} {_allowed(entry)}; "
        f"style-src {_allowed(style)}; img-src data:; base-uri 'none'; form-action 'none'"
    )
    return Template(_read(_STATIC / "page.html")).substitute(
        mark=MARK,
        policy=policy,
        title=html.escape(title).encode("ascii", "xmlcharrefreplace").decode(),
        style=style,
        start=packed(start),
        imports=imports,
        entry=entry,
    )


def packed(content: object) -> str:
    """As base64, users' text cannot end the script or the attribute that holds it."""
    return _base64(gzip.compress(orjson.dumps(content, option=orjson.OPT_NON_STR_KEYS), 6, mtime=0))


def data_script(name: str, content: object) -> bytes:
    """A page that is opened from disk can fetch nothing, but it can run a script."""
    return f'lineageData("{name}", "{packed(content)}");\n'.encode()


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8")


def _base64(content: bytes) -> str:
    return b64encode(content).decode()


def _allowed(inline: str) -> str:
    return f"'sha256-{_base64(sha256(inline.encode()).digest())}'"
