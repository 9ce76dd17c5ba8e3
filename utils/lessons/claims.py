"""Checks of what a lesson's text says, which never stop the notebook."""

from typing import Any

FAILED = "Not so in this run. The cause may be your own function, an edited cell or another device."


def claim(holds: Any, sentence: str) -> None:
    """Print the sentence after ✓ or ✗. Of a tensor, array or list, every entry must be true."""
    import torch  # `course run` only reads claims, and starts sooner without it

    truth = torch.as_tensor(holds)
    if truth.dtype != torch.bool and truth.numel():  # a bare number would pass by being non-zero
        raise TypeError(f"a claim needs a comparison, not {holds!r}")
    print(f"✓ {sentence}" if truth.numel() and truth.all() else f"✗ {sentence}\n  {FAILED}")


def failed_claims(printed: str) -> list[str]:
    """The sentences that were marked ✗ in a cell's output."""
    lines = printed.splitlines()
    return [lines[n - 1].removeprefix("✗ ") for n, line in enumerate(lines) if FAILED in line]
