"""The transformer against torch's own layers, and how it is trained and scored."""

import pytest
import torch
from torch import nn

from utils.models.language_training import mean_loss, minibatches
from utils.models.transformer import Block, Size, Transformer, attention, next_token_losses


def test_a_block_is_torchs_layer_with_the_same_weights():
    torch.manual_seed(0)
    theirs = nn.TransformerEncoderLayer(12, 3, 36, 0, batch_first=True, norm_first=True, bias=False)
    theirs.norm1 = theirs.norm2 = nn.RMSNorm(12, eps=1e-6)
    ours = Block(12, 3, attention)
    ours.qkv.weight, ours.mix = theirs.self_attn.in_proj_weight, theirs.self_attn.out_proj
    ours.up, ours.down = theirs.linear1, theirs.linear2
    x, mask = torch.randn(2, 5, 12), nn.Transformer.generate_square_subsequent_mask(5)
    torch.testing.assert_close(ours(x), theirs(x, mask))


def counting_up(ids):
    return 50.0 * nn.functional.one_hot(ids + 1, 9)


def test_each_position_is_scored_on_the_token_after_it():
    assert next_token_losses(counting_up, torch.tensor([[1, 2, 3, 7]])).tolist() == [[0, 0, 50]]


def test_the_mean_loss_counts_every_token_alike():
    assert mean_loss(counting_up, minibatches([[1, 2, 3, 4, 5], [1, 7]], "cpu")) == 10


@pytest.mark.parametrize("tokens", [1, 12, 1000])
def test_minibatches_hold_every_text_once(tokens):
    texts = [[n] * (2 + n % 3) for n in range(40)]
    batches = minibatches(texts, "cpu", tokens)
    assert sorted(row for batch in batches for row in batch.tolist()) == texts
    assert all(0 < batch.numel() < tokens + 4 for batch in batches)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16, torch.float64])
def test_the_model_runs_in_any_precision_and_agrees_with_float32(dtype):
    torch.manual_seed(0)
    model, windows = Transformer(Size(8, 2, 2, 20, 6)), torch.randint(20, (3, 7))
    for x in model.parameters():
        nn.init.normal_(x, std=0.3)
    expected = next_token_losses(model, windows)
    losses = next_token_losses(model.to(dtype), windows)
    losses.mean().backward()
    torch.testing.assert_close(losses, expected.to(dtype), rtol=0.03, atol=0)
    assert all(x.grad.isfinite().all() and x.grad.any() for x in model.parameters())
