"""gensim as a whole process, from a text file to saved vectors: TEXT OUTPUT SETTINGS_AS_JSON."""

import json
import random
import sys

from gensim.models import FastText, Word2Vec


def main(text: str, output: str, options: str) -> None:
    given = json.loads(options)
    adds_tables, centred = given.pop("adds_tables"), given.pop("centred")
    kind = FastText if "bucket" in given else Word2Vec
    # corpus_file is gensim's fastest way to read.
    model = kind(corpus_file=text, seed=random.randrange(2**31), **given)
    if adds_tables:
        model.wv.vectors += model.syn1neg
    if centred:
        model.wv.vectors -= model.wv.vectors.mean(axis=0)
    model.wv.save_word2vec_format(output, binary=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
