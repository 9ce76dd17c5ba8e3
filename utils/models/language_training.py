"""Training and scoring a language model on many short texts."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from math import ceil
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LambdaLR

from utils.models.transformer import LanguageModel, Transformer, next_token_losses
from utils.optim import AdamW, Muon
from utils.optim.schedules import warmup_stable_decay
from utils.progress import progress_bar


def minibatches(
    texts: Iterable[list[int]], device: torch.device, tokens: int = 1024, seed: int = 0
) -> list[Tensor]:
    """Every text once, in a random order. Those of one length stack up, with no padding."""
    chance, by_length = random.Random(seed), defaultdict(list)
    for text in texts:
        by_length[len(text)].append(text)
    batches: list[Tensor] = []
    for length, group in by_length.items():
        chance.shuffle(group)
        count = min(len(group), ceil(len(group) * length / tokens))
        batches += torch.tensor(group, device=device).tensor_split(count)
    chance.shuffle(batches)
    return batches


def adamw_and_muon(
    model: Transformer, lr: float = 0.08, blocks_lr: float = 0.015
) -> list[Optimizer]:
    """AdamW for the embeddings and, at a quarter of their rate, the output; Muon for the blocks."""
    groups: list[dict[str, Any]] = [
        {"params": [model.tokens, model.positions]},
        {"params": [model.output], "lr": lr / 4},
    ]
    optimizers: list[Optimizer] = [AdamW(groups, lr, betas=(0.9, 0.99))]
    if model.size.blocks:
        optimizers.append(Muon(model.blocks.parameters(), blocks_lr, gamma=0.9, weight_decay=0.02))
    return optimizers


def train(model: nn.Module, batches: Sequence[Tensor], optimizers: Sequence[Optimizer]) -> None:
    """One step for each minibatch, with warm-up, decay and clipping."""
    steps = len(batches)
    factor = partial(warmup_stable_decay, steps=steps, warmup=steps // 20, decay=steps * 4 // 5)
    schedules = [LambdaLR(optimizer, factor) for optimizer in optimizers]
    for batch in progress_bar(batches):
        next_token_losses(model, batch).mean().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            schedule.step()
        model.zero_grad()


@torch.no_grad()
def mean_loss(model: LanguageModel, batches: Iterable[Tensor]) -> float:
    """The loss for each token, in nats."""
    return torch.cat([next_token_losses(model, batch).flatten() for batch in batches]).mean().item()
