"""MXFP4: blocks of 32 four-bit values that share a power-of-two scale."""

import torch
from torch import Tensor

BLOCK = 32
MAGNITUDES = torch.tensor([0, 0.5, 1, 1.5, 2, 3, 4, 6])
MIDPOINTS = (MAGNITUDES[1:] + MAGNITUDES[:-1]) / 2
SIGN_BIT = 8
EXPONENT_BIAS = 127


def _quantise(weight: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Magnitude codes and signs [..., blocks, 32], and exponents [..., blocks, 1]."""
    blocks = weight.detach().unflatten(-1, (-1, BLOCK))
    # A peak of up to 7 rounds to 6 with no more error than the format has just below 6.
    exponents = (blocks.abs().amax(-1, keepdim=True).clamp(min=1e-20) / 7).log2().ceil()
    return torch.bucketize(blocks.abs() / exponents.exp2(), MIDPOINTS), blocks.sign(), exponents


def rounded(weight: Tensor) -> Tensor:
    """The values that the checkpoint will hold. Gradients pass straight through."""
    codes, signs, exponents = _quantise(weight)
    return weight + ((MAGNITUDES[codes] * signs * exponents.exp2()).flatten(-2) - weight.detach())


def packed(weight: Tensor) -> tuple[Tensor, Tensor]:
    """The `_blocks` and `_scales` tensors. The low nibble holds the even element."""
    codes, signs, exponents = _quantise(weight)
    nibbles = (codes + SIGN_BIT * (signs < 0)).to(torch.uint8)
    return nibbles[..., 0::2] | nibbles[..., 1::2] << 4, (exponents[..., 0] + EXPONENT_BIAS).to(torch.uint8)
