"""What an editor asks rust-analyzer about one file."""

from pathlib import Path
from typing import Any

from .lsp import Connection, Message, ServerError

CURSOR = "$0"
# Loading builds the macro crate and its dependencies.
LOAD_SECONDS = 300
REQUEST_SECONDS = 90


class Analyzer:
    """Each question replaces the file with a `text`, in which `$0` marks the cursor."""

    def __init__(self, connection: Connection, crate: Path) -> None:
        self._connection = connection
        self._uri = (crate / "src/lib.rs").as_uri()
        self._version = 0
        self._load(crate)
        document = {"uri": self._uri, "languageId": "rust", "version": 0, "text": ""}
        connection.notify("textDocument/didOpen", {"textDocument": document})

    def completions(self, text: str) -> set[str]:
        answer = self._ask("completion", text) or []
        items = answer["items"] if isinstance(answer, dict) else answer
        return {item.get("filterText", item["label"]) for item in items}

    def hover(self, text: str) -> str:
        answer = self._ask("hover", text)
        return str(answer["contents"]["value"]) if answer else ""

    def definitions(self, text: str) -> set[str]:
        """The lines that go-to-definition offers. One in another file is given as that file."""
        lines = text.replace(CURSOR, "").splitlines()
        return {
            lines[place["range"]["start"]["line"]].strip()
            if place["uri"] == self._uri
            else place["uri"]
            for place in self._ask("definition", text) or []
        }

    def renamed(self, text: str, new_name: str) -> str:
        lines = text.replace(CURSOR, "").split("\n")
        changes = self._ask("rename", text, newName=new_name)["documentChanges"]
        edits = [edit for change in changes for edit in change["edits"]]
        # From the right, so that an edit does not move the others on its line.
        for edit in sorted(edits, key=lambda edit: -edit["range"]["start"]["character"]):
            start, end = edit["range"]["start"], edit["range"]["end"]
            line = lines[start["line"]]
            before, after = line[: start["character"]], line[end["character"] :]
            lines[start["line"]] = before + edit["newText"] + after
        return "\n".join(lines)

    def diagnostics(self, text: str) -> list[str]:
        return [item["message"] for item in self._ask("diagnostic", text)["items"]]

    def _load(self, crate: Path) -> None:
        params = {
            "processId": None,
            "rootUri": crate.as_uri(),
            "capabilities": {
                "textDocument": {"diagnostic": {}},
                "experimental": {"serverStatusNotification": True},
            },
            "initializationOptions": {"checkOnSave": False, "cachePriming": {"enable": False}},
        }
        self._connection.request("initialize", params, REQUEST_SECONDS)
        self._connection.notify("initialized", {})
        status = self._connection.wait_for("the crate to load", _is_loaded, LOAD_SECONDS)["params"]
        if status["health"] != "ok":
            raise ServerError(f"the crate did not load: {status.get('message')}")

    def _ask(self, question: str, text: str, **details: str) -> Any:
        self._version += 1
        change = {
            "textDocument": {"uri": self._uri, "version": self._version},
            "contentChanges": [{"text": text.replace(CURSOR, "")}],
        }
        self._connection.notify("textDocument/didChange", change)
        params: Message = {"textDocument": {"uri": self._uri}, **details}
        if CURSOR in text:
            before = text[: text.index(CURSOR)].split("\n")
            params["position"] = {"line": len(before) - 1, "character": len(before[-1])}
        return self._connection.request(f"textDocument/{question}", params, REQUEST_SECONDS)


def _is_loaded(message: Message) -> bool:
    is_status = message.get("method") == "experimental/serverStatus"
    return is_status and bool(message["params"]["quiescent"])
