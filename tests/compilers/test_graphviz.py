"""Graphviz accepts what `irlens cfg` prints."""

import subprocess
from xml.etree import ElementTree

from support import run_irlens


def test_graphviz_draws_awkward_names_as_they_are_written():
    labels = ['%"<b>&amp;"', r'%"\\N\\"', r'%"q\22"', '%"a|{b}"', "%" + "long" * 250]
    cases = "".join(f"\n i32 {n}, label {labels[min(n, 4)]}" for n in range(5000))
    blocks = "".join(f"{label[1:]}:\n ret void\n" for label in labels)
    text = f"define void @f(i32 %x) {{\n switch i32 %x, label {labels[0]} [{cases}\n ]\n{blocks}}}\n"
    dot = run_irlens("cfg", "-", "f", input=text).stdout
    picture = subprocess.run(["dot", "-Tsvg"], input=dot.encode(), capture_output=True, check=True).stdout
    drawn = {each.text for each in ElementTree.fromstring(picture).iter("{http://www.w3.org/2000/svg}text")}
    assert {*labels[:4], "4, 5, 6, 7, 8, 9, 10 and 4989 more"} <= drawn
