"""JSON-RPC with a language server on its standard input and output."""

import json
import os
import queue
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

Message = dict[str, Any]

# The server drops a request when its state changes under it, and expects to be asked again.
RETRY_CODES = {-32801, -32802}


class ServerError(Exception):
    """The server exited, timed out, or cannot do its work."""


class Refusal(ServerError):
    """The server answered one request with an error, and can still take others."""


class Connection:
    def __init__(self, to_server: IO[bytes], from_server: IO[bytes]) -> None:
        self._to_server = to_server
        self._inbox: queue.Queue[Message | None] = queue.Queue()
        self._last_id = 0
        threading.Thread(target=self._read, args=(from_server,), daemon=True).start()

    def notify(self, method: str, params: Message) -> None:
        self._send({"method": method, "params": params})

    def request(self, method: str, params: Message, timeout: float) -> Any:
        deadline = time.monotonic() + timeout
        while True:
            self._last_id += 1
            self._send({"id": self._last_id, "method": method, "params": params})
            reply = self.wait_for(
                f"an answer to {method}", self._is_last_reply, deadline - time.monotonic()
            )
            if "error" not in reply:
                return reply.get("result")
            if reply["error"]["code"] not in RETRY_CODES:
                raise Refusal(f"{method} failed: {reply['error']['message']}")

    def wait_for(self, what: str, is_wanted: Callable[[Message], bool], timeout: float) -> Message:
        deadline = time.monotonic() + timeout
        while (remaining := deadline - time.monotonic()) > 0:
            try:
                message = self._inbox.get(timeout=remaining)
            except queue.Empty:
                break
            if message is None:
                self._inbox.put(None)
                raise ServerError(f"the server exited before {what}")
            if "method" in message and "id" in message:
                self._send({"id": message["id"], "result": None})
            elif is_wanted(message):
                return message
        raise ServerError(f"timed out waiting for {what}")

    def _is_last_reply(self, message: Message) -> bool:
        return message.get("id") == self._last_id

    def _send(self, message: Message) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        try:
            self._to_server.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            self._to_server.flush()
        except BrokenPipeError:
            raise ServerError("the server has exited") from None

    def _read(self, from_server: IO[bytes]) -> None:
        try:
            length = 0
            while line := from_server.readline():
                name, _, value = line.partition(b":")
                if name.lower() == b"content-length":
                    length = int(value)
                elif not line.strip():
                    self._inbox.put(json.loads(from_server.read(length)))
        finally:
            self._inbox.put(None)


@contextmanager
def connect(
    program: Path, folder: Path, environment: Mapping[str, str], log: Path
) -> Iterator[Connection]:
    """Runs `program` in a process group of its own, so that no cargo outlives it."""
    with log.open("wb") as errors:
        server = subprocess.Popen(
            [program],
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            start_new_session=True,
        )
    assert server.stdin and server.stdout
    try:
        yield Connection(server.stdin, server.stdout)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()
