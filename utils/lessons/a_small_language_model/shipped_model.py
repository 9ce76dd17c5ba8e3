"""The longer-trained transformer that comes with the course, as plain arrays of numbers."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from utils.models.language_training import adamw_and_muon, minibatches, train
from utils.models.transformer import Size, Transformer, attention
from utils.shipped import DICTIONARY_MODEL

SIZE = Size(width=128, heads=4, blocks=4)


def train_longer(model: Transformer, texts: list[list[int]], epochs: int = 4) -> Transformer:
    """The shipped model's recipe: several epochs, with larger minibatches and lower rates."""
    device = model.tokens.device
    batches = [b for n in range(epochs) for b in minibatches(texts, device, tokens=2048, seed=n)]
    train(model, batches, adamw_and_muon(model, lr=0.04, blocks_lr=0.012))
    return model


def save(model: Transformer, path: Path) -> None:
    arrays = {name: x.half().cpu().numpy() for name, x in model.state_dict().items()}
    np.savez_compressed(path, **arrays)


def longer_trained(
    attend: Callable[..., Tensor] = attention, path: Path = DICTIONARY_MODEL
) -> Transformer:
    """The model that `tools.train_dictionary_model` made. Loading it runs no code from the file."""
    model = Transformer(SIZE, attend)
    with np.load(path, allow_pickle=False) as arrays:
        model.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
    return model
