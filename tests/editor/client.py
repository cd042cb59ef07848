"""A small client of `rulec lsp`, for tests and benchmarks."""

import json
import os
import re
import select
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = Any
PATIENCE = 30 * int(os.environ.get("TIME_SCALE", "1"))


class RefusedError(Exception):
    """An error in answer to a request."""

    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code = error["code"]


def position_of(text: str, offset: int) -> Json:
    """In UTF-16 units."""
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def offset_of(text: str, position: Json) -> int:
    starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
    start: int = starts[position["line"]]
    return start + len(text[start:].encode("utf-16-le")[: 2 * position["character"]].decode("utf-16-le"))


def text_in(text: str, span: Json) -> str:
    return text[offset_of(text, span["start"]) : offset_of(text, span["end"])]


def edited(text: str, edits: list[Json]) -> str:
    for edit in sorted(edits, key=lambda edit: -offset_of(text, edit["range"]["start"])):
        start, end = (offset_of(text, edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


class Client:
    def __init__(self, rulec: str) -> None:
        self.process = subprocess.Popen([rulec, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread = b""
        self.last_id = 0
        self.answers: dict[Json, Json] = {}
        self.heard: list[Json] = []  # The server's own requests and notifications.
        self.diagnostics: dict[str, list[Json]] = {}
        self.checked: dict[str, int] = {}  # The version that they are for.
        self.versions: dict[str, int] = {}

    def start(self, root: Path | None = None, capabilities: Json = None) -> Json:
        answer = self.ask("initialize", {"rootUri": root and root.as_uri(), "capabilities": capabilities or {}})
        self.tell("initialized", {})
        return answer["capabilities"]

    def stop(self) -> int:
        self.ask("shutdown", None)
        self.tell("exit", None)
        return self.close()

    def close(self) -> int:
        self.process.communicate(timeout=PATIENCE)
        return self.process.returncode

    # ---- Messages ----

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        while data:
            data = data[self.process.stdin.write(data) :]

    @staticmethod
    def framed(message: Json) -> bytes:
        body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
        return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

    def read(self) -> Json:
        assert self.process.stdout
        while not (
            (header := re.match(rb"Content-Length: (\d+)\r\n\r\n", self.unread))
            and len(self.unread) >= (end := header.end() + int(header[1]))
        ):
            if not select.select([self.process.stdout], [], [], PATIENCE)[0]:
                raise TimeoutError("the server says nothing")
            if not (more := self.process.stdout.read(1 << 16)):
                raise EOFError("the server has ended")
            self.unread += more
        message, self.unread = json.loads(self.unread[header.end() : end]), self.unread[end:]
        if "method" not in message:
            self.answers[message["id"]] = message
        elif message["method"] == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
            self.checked[message["params"]["uri"]] = message["params"].get("version")
        else:
            self.heard.append(message)
        return message

    def wait_until(self, holds: Callable[[], object]) -> None:
        while not holds():
            self.read()

    def tell(self, method: str, params: Json) -> None:
        self.write(self.framed({"method": method, "params": params}))

    def send(self, method: str, params: Json) -> int:
        self.last_id += 1
        self.write(self.framed({"id": self.last_id, "method": method, "params": params}))
        return self.last_id

    def result(self, request: Json) -> Json:
        self.wait_until(lambda: request in self.answers)
        answer = self.answers.pop(request)
        if "error" in answer:
            raise RefusedError(answer["error"])
        return answer["result"]

    def ask(self, method: str, params: Json) -> Json:
        return self.result(self.send(method, params))

    # ---- Documents ----

    def put(self, uri: str, text: str) -> None:
        """Opens a document, or replaces its text."""
        if uri in self.versions:
            self.change(uri, {"text": text})
        else:
            self.versions[uri] = 1
            document = {"uri": uri, "languageId": "rulec", "version": 1, "text": text}
            self.tell("textDocument/didOpen", {"textDocument": document})

    def change(self, uri: str, *changes: Json) -> None:
        self.versions[uri] += 1
        document = {"uri": uri, "version": self.versions[uri]}
        self.tell("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def problems(self, uri: str) -> list[Json]:
        """Those of an open document, as it now stands."""
        self.wait_until(lambda: self.checked.get(uri) == self.versions[uri])
        return self.diagnostics[uri]

    def about(self, method: str, uri: str, **params: Json) -> Json:
        return self.ask(f"textDocument/{method}", {"textDocument": {"uri": uri}, **params})
