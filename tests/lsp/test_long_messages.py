"""A message that is read in pieces must be what `json.loads` makes of it whole."""

import io
import json
import random

import pytest

from irlens.lsp import framing
from irlens.lsp.long_messages import encoded, read_in_pieces
from support import rounds

_CHARACTERS = ["\n", "\n", "\\", "n", '"', "é", "😀", "\ud83d", "\t", "\0", "a", ',"text":"']


def pieces(data, size):
    return iter([data[:60], *(data[at : at + size] for at in range(60, len(data), size))])


def frame(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


@pytest.mark.fuzz
@pytest.mark.parametrize("seed", range(rounds(20)))
def test_a_text_may_be_cut_anywhere(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices(_CHARACTERS, k=rng.randrange(200)))
    message = {"uri": 'a,"text":"', "changes": [{"text": text}, {"text": "é\n"}], "version": 3}
    data = json.dumps(message, ensure_ascii="\ud83d" in text or seed % 2 == 0).encode()
    found = read_in_pieces(pieces(data, rng.randint(1, 40)))
    assert encoded(found["changes"][0].pop("text")) == text.encode(errors="replace")
    assert found == {**message, "changes": [{}, {"text": "é\n"}]}


@pytest.mark.parametrize("ending", [b"", b"\\", b'\\q"}', b'"', b'\n"}'])
def test_a_long_message_that_is_broken_costs_only_itself(ending):
    lines = b"ret void\\n" * 100_000
    stream = frame(b'{"text": "' + lines + ending + b" " * (ending == b'\\q"}') * len(lines)) + frame(b'{"id": 1}')
    broken, following = framing.messages(io.BytesIO(stream))
    assert broken.reason.startswith("a message is not JSON") and following == {"id": 1}


def test_a_long_message_need_not_have_a_text():
    message = {"params": list(range(100_000))}
    assert list(framing.messages(io.BytesIO(frame(json.dumps(message).encode())))) == [message]
