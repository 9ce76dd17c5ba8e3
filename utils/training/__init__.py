"""Machinery: from a corpus to word vectors, on the compiled or the torch back end."""

from utils.training.trainer import train

__all__ = ["train"]
