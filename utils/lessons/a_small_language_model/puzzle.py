"""Lesson 18's puzzle: tell from a definition which ending its word has."""

import re
from collections.abc import Callable
from copy import deepcopy
from functools import cache

import torch
from torch import Tensor

from utils.lessons.dictionary import dictionary, encode, start_of_entry
from utils.models.transformer import LanguageModel, Transformer, next_token_losses

ENDINGS = ("itis", "ology", "ist", "ness")
STARTS = [f"snorf{ending} (noun):" for ending in ENDINGS]  # each has the same number of tokens
ENDING = -4  # its position in a start, before " (", "noun" and "):"


def start_ids() -> Tensor:
    """A row for each of the four invented words."""
    return torch.tensor([start_of_entry(start) for start in STARTS])


@cache
def cases(ending: str) -> list[Tensor]:
    """Each test definition of a noun with this ending, after each of the four invented words."""
    pattern = re.compile(rf"\w{{3,}}{ending} \(noun\):(.*)")
    found = [match[1] for entry in dictionary().test if (match := pattern.fullmatch(entry))]
    return [torch.tensor(encode([start + text for start in STARTS])) for text in found]


@torch.no_grad()
def share_solved(model: LanguageModel, device: torch.device) -> float:
    """How often a definition is likeliest after its own ending. Each ending counts alike."""
    first = start_ids().shape[1] - 1  # the loss of the definition's first token

    def choice(rows: Tensor) -> Tensor:
        return next_token_losses(model, rows.to(device))[:, first:].sum(1).argmin()

    right = [torch.stack([*map(choice, cases(e))]) == n for n, e in enumerate(ENDINGS)]
    return sum(each.float().mean().item() for each in right) / len(right)


@torch.no_grad()
def head_weights(model: Transformer, ids: Tensor) -> Tensor:
    """What the last position of each row gives to each position: (rows, all heads, positions)."""
    model, weights = deepcopy(model), []

    def noting(attend: Callable[..., Tensor]) -> Callable[..., Tensor]:
        def attend_and_note(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
            one_hot = torch.eye(ids.shape[1], device=values.device)  # their mean is the weights
            weights.append(attend(queries, keys, one_hot.expand(*keys.shape[:-1], -1))[:, :, -1])
            return attend(queries, keys, values)

        return attend_and_note

    for block in model.blocks:
        block.attend = noting(block.attend)  # type: ignore[arg-type, assignment]
    model(ids.to(model.tokens.device))
    return torch.cat(weights, dim=1).cpu()


@torch.no_grad()
def without_head(model: Transformer, head: int) -> Transformer:
    """A copy in which one head hands on nothing. Heads are counted through all the blocks."""
    model = deepcopy(model)
    block, number = divmod(head, model.size.heads)
    mix = model.get_parameter(f"blocks.{block}.mix.weight")
    mix.unflatten(1, (model.size.heads, -1))[:, number] = 0
    return model
