import subprocess
import sys

import pytest

from utils.exercises.definitions import definitions, revisions, uses


@pytest.mark.parametrize(
    ("cell", "lines"),
    [
        (
            "%%exercise 1.1 ramp-step\na = 1\nb, (c, *d) = e\na += 1",
            {"a": 4, "b": 3, "c": 3, "d": 3},
        ),
        ("def f(x):\n    y = 1\nclass C:\n    z = 2", {"f": 1, "C": 3}),
        ("import os.path\nfrom math import log as ln", {"os": 1, "ln": 2}),
        ("rate: float = 1\nif rate:\n    step = 2", {"rate": 1, "step": 2}),
        ("f(a=1)\nb == 2\nc.d = e[0] = [i for i in g]\n# h = 1", {}),
        ('"""\nquoted = 1\n"""', {}),
        ("a = (\ndef f(x, lr=1:\n    y = \nclass C:\nb，c", {"a": 1, "f": 2, "C": 4}),
        ("a = 100，1\nprint(b=", {"a": 1}),
        ("%time a = 1\n%timeit b = 2\n!c=3", {"a": 1}),
        ("\0", {}),
    ],
)
def test_global_names_are_found_with_their_lines(cell, lines):
    assert {name: statement.lineno for name, statement in definitions(cell).items()} == lines


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("def f(v, u=a):\n    w = v * b.c\n    return [i for i in w if d]", {"a", "b", "d"}),
        ("a += 1\nb = 'c'  # d\ne[0] = 2", {"a", "e"}),
        ("%time a(b)\nc = d", {"time", "a", "b", "d"}),
        ("a = (b", {"a", "b"}),
    ],
)
def test_a_cell_uses_only_the_global_names_that_it_reads(cell, names):
    assert uses(cell) == names


def test_a_name_is_revised_only_if_the_cell_needs_its_earlier_value():
    cell = "a = 2 * a\nb += 1\nc = 1\nc += c\ndef d(): d()\nd = cache(d)\ne = f(e=1)\ng = (\n g)"
    assert revisions(cell) == {"a", "b", "g"}


def test_reading_a_cell_does_not_load_torch():
    code = "import sys, utils.exercises.definitions; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
