"""Read the word pairs and analogy questions that vectors are scored on."""

from pathlib import Path

from utils.text.tokenizing import normalise


def read_pairs(path: Path) -> list[tuple[str, str, float]]:
    rows = [normalise(line).split() for line in path.read_text(encoding="utf-8").splitlines()]
    return [(row[0], row[1], float(row[2])) for row in rows if row[0] != "#"]


def read_analogies(path: Path) -> dict[str, list[list[str]]]:
    categories: dict[str, list[list[str]]] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith(":"):
            questions = categories.setdefault(line[1:].strip(), [])
        else:
            questions.append(normalise(line).split())
    return categories
