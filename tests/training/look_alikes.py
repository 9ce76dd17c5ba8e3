"""Texts whose words share most of their pieces, although they mean different things."""

from hashlib import sha256

import numpy as np

SHELVES = 10


def stem(n):
    return sha256(str(n).encode()).hexdigest()[:24]


LOOK_ALIKES = {
    "one prefix": lambda n, shelf: f"shop.example/catalogue/item_{n:05}",
    "a prefix for each line": lambda n, shelf: f"{stem(shelf // 2)}_{n}",
    "families": lambda n, shelf: f"{stem(n // 50)}_{n}",
}


def baskets(name, words, tokens):
    """Lines of ten words from one shelf, and each word's shelf."""
    rng = np.random.default_rng(0)
    places = rng.permutation(words).reshape(SHELVES, -1)
    names = np.array([[LOOK_ALIKES[name](n, s) for n in row] for s, row in enumerate(places)])
    lines = [rng.choice(names[n % SHELVES], 10).tolist() for n in range(tokens // 10)]
    return lines, {word: shelf for shelf, row in enumerate(names) for word in row}


def share_placed_right(vectors, shelves):
    return np.mean([shelves[vectors.most_similar(w, 1)[0][0]] == shelves[w] for w in shelves])
