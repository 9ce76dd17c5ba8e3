"""A small transformer, which predicts the next token at each position of a text."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding, relu, rms_norm

LanguageModel = Callable[[Tensor], Tensor]  # from rows of ids to the scores of each next token
VOCABULARY = 2048


class Size(NamedTuple):
    width: int
    heads: int
    blocks: int
    vocabulary: int = VOCABULARY
    context: int = 52  # the most tokens that the model sees at once


def sample(scores: Tensor, temperature: float) -> Tensor:
    """Draw one id, by the softmax of the scores divided by the temperature."""
    probabilities = torch.softmax(scores / temperature, dim=-1)
    return torch.multinomial(probabilities, 1)


def causal_softmax(scores: Tensor) -> Tensor:
    """Turn row i into weights that add up to 1, and are 0 in the columns after i."""
    future = torch.ones_like(scores, dtype=torch.bool).triu(1)
    return torch.softmax(scores.masked_fill(future, -torch.inf), dim=-1)


def attention(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """For each position, a mean of the values so far, weighted by how well their keys fit."""
    scores = queries @ keys.mT / keys.shape[-1] ** 0.5
    return causal_softmax(scores) @ values


def normalise(x: Tensor) -> Tensor:
    """Divide each vector by the root mean square of its coordinates."""
    return rms_norm(x, x.shape[-1:], eps=1e-6)


class Block(nn.Module):
    """Each position gathers from the positions so far, and then works on what it has."""

    def __init__(self, width: int, heads: int, attend: Callable[..., Tensor]) -> None:
        super().__init__()
        self.heads, self.attend = heads, attend
        self.qkv = nn.Linear(width, 3 * width, bias=False)
        self.mix = nn.Linear(width, width, bias=False)
        self.up = nn.Linear(width, 3 * width, bias=False)
        self.down = nn.Linear(3 * width, width, bias=False)
        nn.init.zeros_(self.mix.weight)  # so that a new block changes nothing
        nn.init.zeros_(self.down.weight)

    def forward(self, x: Tensor) -> Tensor:  # x is (texts, positions, width)
        qkv = self.qkv(normalise(x)).unflatten(-1, (3, self.heads, -1))
        queries, keys, values = qkv.permute(2, 0, 3, 1, 4)  # each (texts, heads, positions, d)
        gathered = self.attend(queries, keys, values)
        x = x + self.mix(gathered.transpose(1, 2).flatten(2))  # the heads, side by side again
        return x + self.down(relu(self.up(normalise(x))))


class Transformer(nn.Module):
    """Embeddings, then blocks, then a score for every token that might come next."""

    def __init__(self, size: Size, attend: Callable[..., Tensor] = attention) -> None:
        super().__init__()
        self.size = size
        self.tokens = nn.Parameter(0.3 * torch.randn(size.vocabulary, size.width))
        self.positions = nn.Parameter(0.3 * torch.randn(size.context, size.width))
        self.blocks = nn.Sequential(
            *(Block(size.width, size.heads, attend) for _ in range(size.blocks))
        )
        self.output = nn.Parameter(torch.zeros(size.vocabulary, size.width))

    def forward(self, ids: Tensor) -> Tensor:
        x = embedding(ids, self.tokens) + self.positions[: ids.shape[1]]
        return normalise(self.blocks(x)) @ self.output.T


def next_token_losses(model: LanguageModel, texts: Tensor) -> Tensor:
    """-log P(token | the tokens before it), for all but the first token of each row of ids."""
    scores, targets = model(texts[:, :-1]), texts[:, 1:]
    return cross_entropy(scores.flatten(0, 1), targets.flatten(), reduction="none").view_as(targets)
