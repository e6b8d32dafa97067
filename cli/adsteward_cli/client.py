"""The HTTP API, as the command line calls it."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import click
import urllib3

from adsteward.home import DEFAULT_HOME
from adsteward_cli.home import Home

TIMEOUT = urllib3.Timeout(connect=5, read=600)

workspace_option = click.option("--workspace", "-w", help="A workspace's name or id. By default, the current one.")


class Refused(click.ClickException):
    def __init__(self, detail: str, code: str | None = None) -> None:
        super().__init__(printable(detail))
        self.code = code


@dataclass(frozen=True)
class Client:
    url: str
    token: str
    workspace_id: str | None = None

    @classmethod
    def connect(cls, workspace: str | None = None) -> Self:
        url, token = os.environ.get("ADSTEWARD_URL"), os.environ.get("ADSTEWARD_TOKEN", "").strip()
        if not re.fullmatch(r"[!-~]*", token):
            raise click.ClickException("ADSTEWARD_TOKEN holds a character that no token has.")
        if url and not token:
            raise click.ClickException("Set ADSTEWARD_TOKEN as well as ADSTEWARD_URL.")
        if not url:
            if not (local := Home(Path(os.environ.get("ADSTEWARD_HOME") or DEFAULT_HOME)).running()):
                raise click.ClickException(
                    "adsteward is not running here. Start `adsteward up`, or set ADSTEWARD_URL and ADSTEWARD_TOKEN."
                )
            url, token = local.url, token or local.token
        client = cls(url.rstrip("/"), token)
        return client.inside(client._find(workspace)) if workspace else client

    def inside(self, workspace_id: str) -> Self:
        return replace(self, workspace_id=workspace_id)

    def name_workspace(self) -> None:
        """With several workspaces, say which this command acts in: c1 is another campaign in each."""
        if self.workspace_id is None and len((session := self.call("GET", "/session"))["workspaces"]) > 1:
            names = (item["name"] for item in session["workspaces"] if item["id"] == session["workspace_id"])
            click.secho(printable(f"[{next(names, '')}]"), dim=True, err=True)

    def page_url(self, path: str) -> str:
        """A page of the console, which may have another workspace open."""
        workspace_id = self.workspace_id or self.call("GET", "/session")["workspace_id"]
        return f"{self.url}{path}{'&' if '?' in path else '?'}workspace={workspace_id}"

    def call(self, method: str, path: str, body: object = None, fields: dict[str, Any] | None = None) -> Any:
        """`fields` are the query of a GET, or else a multipart form."""
        with self._request(method, path, json=body, fields=fields) as reply:
            return json.loads(reply.data or b"null")

    def events(self, path: str, body: object) -> Iterator[dict[str, Any]]:
        return (json.loads(line[5:]) for line in self.lines("POST", path, body) if line.startswith(b"data:"))

    def lines(self, method: str, path: str, body: object = None) -> Iterator[bytes]:
        with self._request(method, path, json=body) as reply:
            rest = b""
            for block in reply.stream():
                *lines, rest = (rest + block).split(b"\n")
                yield from lines

    def mcp(self, message: object, language: str) -> Any:
        """One JSON-RPC request to `/mcp`, and its answer."""
        headers = {"Accept": "application/json, text/event-stream", "Accept-Language": language}
        with self._request("POST", "/mcp", prefix="", headers=headers, json=message) as reply:
            return reply.json()

    @contextmanager
    def _request(
        self, method: str, path: str, prefix: str = "/api/v1", headers: dict[str, str] | None = None, **content: Any
    ) -> Iterator[urllib3.BaseHTTPResponse]:
        headers = {"Authorization": f"Bearer {self.token}", "X-Workspace": self.workspace_id or "", **(headers or {})}
        url = f"{self.url}{prefix}{path}"
        try:
            reply = urllib3.request(
                method, url, headers=headers, timeout=TIMEOUT, retries=False, preload_content=False, **content
            )
            if reply.status >= 300:
                is_problem = reply.headers.get("Content-Type") == "application/problem+json"
                problem = reply.json() if is_problem else {"detail": f"{self.url} answered HTTP {reply.status}."}
                raise Refused(problem["detail"], problem.get("code"))
            yield reply
        except urllib3.exceptions.HTTPError as error:
            raise click.ClickException(f"The connection to {self.url} failed: {error}") from None

    def _find(self, wanted: str) -> str:
        workspaces = self.call("GET", "/session")["workspaces"]
        found = [item["id"] for item in workspaces if wanted.casefold() in (item["id"], item["name"].casefold())]
        if len(found) != 1:
            raise Refused(f"{len(found)} of your workspaces are called {wanted}. See `adsteward workspace list`.")
        return str(found[0])


def printable(text: str) -> str:
    """Names come from files and from other people, and must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)


def show(text: str, *, end_line: bool = True) -> None:
    click.echo(printable(text), nl=end_line)
