"""Train data/dictionary_model.npz, the longer-trained transformer of lesson 18."""

import torch

from utils.device import pick_device
from utils.lessons.a_small_language_model.shipped_model import (
    SIZE,
    longer_trained,
    save,
    train_longer,
)
from utils.lessons.dictionary import dictionary, encode
from utils.models.language_training import mean_loss, minibatches
from utils.models.transformer import Transformer
from utils.shipped import DICTIONARY_MODEL


def main() -> None:
    device = pick_device("auto")
    training, validation, _ = map(encode, dictionary())
    torch.manual_seed(0)
    model = Transformer(SIZE).to(device)
    # The cache would keep the first step's weights for as long as this block lasts.
    with torch.autocast(device.type, torch.bfloat16, cache_enabled=False):
        train_longer(model, training)
    save(model, DICTIONARY_MODEL)
    loss = mean_loss(longer_trained().to(device), minibatches(validation, device))
    print(f"validation loss {loss:.3f}")


if __name__ == "__main__":
    main()
