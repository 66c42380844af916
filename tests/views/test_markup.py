"""Text from a user's file stays text, in Markdown and in a terminal."""

import random

import pytest
from markdown_it import MarkdownIt

from irlens.features.common.markup import Code, Link, Text, markdown, plain
from support import rounds

PIECES = [
    "`",
    "```",
    "*",
    "_",
    "[a](b)",
    "![",
    "<b>",
    "&lt;",
    "\\",
    "#",
    "- ",
    "1. ",
    "~~",
    "|",
    ">",
    " ",
    "x",
    "\n",
    ".",
]
RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
RENDERER.validateLink = lambda _: True  # editors follow `file:` links


def awkward_texts():
    generator = random.Random(0)
    return ["".join(generator.choices(PIECES, k=generator.randint(1, 8))) + "x" for _ in range(100 * rounds(4))]


@pytest.mark.fuzz
def test_a_sentence_renders_as_its_own_words():
    for text in awkward_texts():
        opening, inline, _ = RENDERER.parse(markdown([Text(text)]))
        assert opening.type == "paragraph_open", text
        assert {child.type for child in inline.children} <= {"text", "code_inline"}, text
        assert "".join(child.content for child in inline.children).split() == text.replace("\n", "\\x0a").split()


@pytest.mark.fuzz
def test_code_cannot_leave_its_fence():
    for text in awkward_texts():
        assert [(t.type, t.content) for t in RENDERER.parse(markdown([Code(text)]))] == [("fence", text + "\n")]


@pytest.mark.fuzz
def test_a_place_has_one_link_and_it_leads_to_the_source():
    for text in awkward_texts():
        _, inline, _ = RENDERER.parse(markdown([Link(f"in {text} at ", text, "file:///a.c#L1", text)]))
        assert [child.attrs for child in inline.children if child.attrs] == [{"href": "file:///a.c#L1"}], text


def test_ordinary_names_need_no_escape():
    assert markdown([Text("argument grid_size, member m%rho")]) == "argument grid_size, member m%rho"
    assert markdown([Text("viewed as p[i][j], with __n rows")]) == "viewed as `p[i][j]`, with `__n` rows"


def test_a_terminal_gets_nothing_to_obey():
    text = "a\x1b[2Jb\u202ec\udcff"
    assert plain([Code(text), Text(text), Link("", text, None)]).split() == [r"a\x1b[2Jb\u202ec\xff"] * 3
