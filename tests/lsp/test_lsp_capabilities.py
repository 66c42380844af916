"""A client gets what it asked for, and may ask for more than irlens knows."""

import json
import subprocess

import pytest
from lsp_driver import SERVE

TEXT = """\
%pair = type { i32, i32 }
declare void @g(i32, ptr)
define i32 @f(i32 %0) {
  call void @g(i32 1, ptr null)
  %7 = add i32 %0, 1
  ret i32 %7
}
"""
DOCUMENT = {"textDocument": {"uri": "untitled:a.ll"}}
HEADER = {"line": 2, "character": 0}
REQUESTS = {
    "textDocument/signatureHelp": {"position": {"line": 3, "character": 24}},
    "textDocument/documentSymbol": {},
    "textDocument/rename": {"position": {"line": 4, "character": 3}, "newName": "sum"},
    "textDocument/codeAction": {"range": {"start": HEADER, "end": HEADER}, "context": {"diagnostics": []}},
}


class Client:
    """It speaks plain JSON, as lsprotocol can neither send an unknown value nor tell null from nothing."""

    def __init__(self, process, capabilities):
        self.process = process
        self.server = self.ask("initialize", {"processId": None, "capabilities": capabilities})["capabilities"]
        opened = {**DOCUMENT["textDocument"], "languageId": "llvm", "version": 7, "text": TEXT}
        self.send(method="textDocument/didOpen", params={"textDocument": opened})
        self.answers = {
            method.split("/")[1]: self.ask(method, DOCUMENT | params) for method, params in REQUESTS.items()
        }

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self, is_wanted):
        while True:
            headers = dict(line.split(b":", 1) for line in iter(self.process.stdout.readline, b"\r\n"))
            if is_wanted(message := json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))):
                return message

    def ask(self, method, params):
        self.send(id=method, method=method, params=params)
        answer = self.receive(lambda message: message.get("id") == method)
        assert "error" not in answer
        return answer["result"]


def client_with(capabilities):
    with subprocess.Popen(SERVE, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Client(process, capabilities)


@pytest.fixture(scope="module")
def oldest():
    yield from client_with({"workspace": {"applyEdit": True}})


@pytest.fixture(scope="module")
def future():
    information = {"documentationFormat": ["html"], "parameterInformation": {"labelOffsetSupport": True}}
    text_document = {
        "hover": {"contentFormat": ["asciidoc", "markdown"]},
        "documentSymbol": {"symbolKind": {"valueSet": list(range(1, 40))}, "tagSupport": {"valueSet": [1, 9]}},
        "publishDiagnostics": {"tagSupport": {"valueSet": [1, 2, 3]}},
        "completion": {"completionItemKind": {"valueSet": [1, 99]}, "insertTextMode": 9},
        "signatureHelp": {"signatureInformation": information},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["refactor", "magic"]}}},
    }
    edits = {"documentChanges": True, "resourceOperations": ["copy"], "failureHandling": "retry"}
    yield from client_with({"textDocument": text_document, "workspace": {"workspaceEdit": edits}})


def test_unknown_values_are_ignored_and_the_known_ones_kept(future):
    hover = future.ask("textDocument/hover", DOCUMENT | {"position": {"line": 4, "character": 8}})
    assert hover["contents"]["kind"] == "markdown"


def test_the_active_parameter_is_not_overridden_by_a_null(future):
    found = future.answers["signatureHelp"]
    assert found["signatures"][0].get("activeParameter", found["activeParameter"]) == 1


def test_label_offsets_go_only_to_a_client_that_takes_them(oldest, future):
    old, new = (client.answers["signatureHelp"]["signatures"][0] for client in (oldest, future))
    assert [each["label"] for each in old["parameters"]] == ["i32", "ptr"]
    assert [new["label"][slice(*each["label"])] for each in new["parameters"]] == ["i32", "ptr"]


def test_later_symbol_kinds_go_only_to_a_client_that_lists_them(oldest, future):
    assert max(symbol["kind"] for symbol in oldest.answers["documentSymbol"]) <= 18
    assert max(symbol["kind"] for symbol in future.answers["documentSymbol"]) == 23


def test_edits_have_a_version_for_a_client_that_takes_one(oldest, future):
    assert list(oldest.answers["rename"]) == ["changes"]
    assert [change["textDocument"]["version"] for change in future.answers["rename"]["documentChanges"]] == [7]


def test_a_client_without_literals_gets_commands_that_work(oldest, future):
    assert future.answers["codeAction"][0]["kind"] == "refactor.rewrite"
    assert oldest.server["codeActionProvider"] is True
    command = oldest.answers["codeAction"][0]
    assert command.pop("title") == "Renumber the values"
    oldest.send(id="run", method="workspace/executeCommand", params=command)
    asked = oldest.receive(lambda message: message.get("method") == "workspace/applyEdit" or message.get("id") == "run")
    assert [edit["newText"] for edit in asked["params"]["edit"]["changes"]["untitled:a.ll"]] == ["%2", "%2"]
