"""From a corpus to word vectors."""

from utils.training.trainer import train

__all__ = ["train"]
