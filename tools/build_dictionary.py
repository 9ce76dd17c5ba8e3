"""Build data/dictionary.txt.xz, the text of lessons 18 and 20, from WordNet."""

import argparse
import lzma
import re
from collections.abc import Iterator
from pathlib import Path

from tools.build_corpus import synsets
from utils.shipped import DICTIONARY

LONGEST = 100  # characters in an entry
OFFENSIVE = re.compile(
    r"offensive (term|name|word)|\bslurs?\b|obscen|derogatory|disparaging|vulgar"
)


def entries(wordnet: Path) -> Iterator[str]:
    """For each meaning, its first word and the first clause of its gloss."""
    for part_of_speech in ("noun", "verb", "adj", "adv"):
        for synset in synsets(wordnet, part_of_speech):
            word = synset.words[0].replace("_", " ")
            definition = " ".join(re.split(r'[;"]', synset.gloss)[0].split()).rstrip(":, ")
            entry = f"{word} ({part_of_speech}): {definition}"
            if definition and len(entry) <= LONGEST and not OFFENSIVE.search(synset.gloss):
                yield entry


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="the folder with WordNet 3.0's data.noun")
    lines = dict.fromkeys(entries(parser.parse_args().wordnet))
    DICTIONARY.write_bytes(lzma.compress("".join(f"{line}\n" for line in lines).encode()))


if __name__ == "__main__":
    main()
