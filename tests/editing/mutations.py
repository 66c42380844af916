"""Small changes to a module's text, most of which break it."""

import random
import re

NAMES = re.compile(r"[%@][-\w.]+|![0-9]+")
NUMBERS = re.compile(r"(?<= )\d+\b")
TYPES = re.compile(r"\b(?:i1|i8|i32|i64|double|ptr)\b")
WORDS = re.compile(r"[-\w.%@!#]+|\S")


def swap(pattern):
    """Replaces a match on one line with a match from the lines around it."""

    def mutate(chance, lines, at):
        here = list(pattern.finditer(lines[at]))
        if here:
            match, near = chance.choice(here), pattern.findall("\n".join(lines[max(at - 15, 0) : at + 15]))
            lines[at] = lines[at][: match.start()] + chance.choice(near) + lines[at][match.end() :]

    return mutate


def delete(chance, lines, at):
    del lines[at]


def repeat(chance, lines, at):
    lines.insert(at, lines[at])


def move(chance, lines, at):
    lines.insert(max(at + chance.randint(-8, 8), 0), lines.pop(at))


def cut(chance, lines, at):
    lines[at] = lines[at][: chance.randint(0, len(lines[at]))]


def unname(chance, lines, at):
    lines[at] = re.sub(r"^\s*%\S+ = |^\d+:", "", lines[at])


def wrap(chance, lines, at):
    lines[at] = lines[at].replace(", ", ",\n", chance.randint(1, 3))


MUTATIONS = (*[swap(NAMES)] * 5, swap(NUMBERS), swap(TYPES), swap(WORDS), delete, repeat, move, cut, unname, wrap)


def mutant(seed, texts):
    chance = random.Random(seed)
    lines = chance.choice(texts).split("\n")
    code = [number for number, line in enumerate(lines) if line and line[0] not in "!;" and "#dbg" not in line]
    chance.choice(MUTATIONS)(
        chance, lines, chance.choice(code if code and chance.random() < 0.9 else range(len(lines)))
    )
    return "\n".join(lines)
