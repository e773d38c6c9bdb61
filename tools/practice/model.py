"""gpt-oss over trees of tokens. Parameters have the checkpoint's names, less the leading `model.`."""

import math

import config as c
import mxfp4
import torch
from batches import Batch
from torch import Tensor, nn
from torch.nn import functional as F


def rotary_table(positions: Tensor) -> tuple[Tensor, Tensor]:
    """YaRN's cosines and sines, [B, 1, T, HEAD_DIM / 2]."""
    pairs = torch.arange(c.HEAD_DIM // 2)
    low, high = (
        len(pairs) * math.log(c.YARN["original_max_position_embeddings"] / (turns * math.tau), c.ROPE_THETA)
        for turns in (c.YARN["beta_fast"], c.YARN["beta_slow"])
    )
    ramp = ((pairs - low) / (high - low)).clamp(0, 1)
    angles = positions[:, None, :, None] * c.ROPE_THETA ** (-pairs / len(pairs)) * (1 - ramp + ramp / c.YARN["factor"])
    gain = 0.1 * math.log(c.YARN["factor"]) + 1
    return angles.cos() * gain, angles.sin() * gain


def rotate(heads: Tensor, cos: Tensor, sin: Tensor) -> list[Tensor]:
    first, second = heads.chunk(2, -1)
    return [first * cos - second * sin, second * cos + first * sin]


class Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.q_proj = nn.Linear(c.HIDDEN, c.HEADS * c.HEAD_DIM)
        self.k_proj = nn.Linear(c.HIDDEN, c.KEY_VALUE_HEADS * c.HEAD_DIM)
        self.v_proj = nn.Linear(c.HIDDEN, c.KEY_VALUE_HEADS * c.HEAD_DIM)
        self.o_proj = nn.Linear(c.HEADS * c.HEAD_DIM, c.HIDDEN)
        self.sinks = nn.Parameter(torch.zeros(c.HEADS))

    def forward(self, x: Tensor, slots: Tensor, mask: Tensor, rotary: tuple[Tensor, Tensor]) -> Tensor:
        trees, _, length, _ = mask.shape

        def heads(projection: nn.Linear) -> Tensor:  # [B, heads, T, HEAD_DIM]
            padded = x.new_zeros(trees * length, projection.out_features).index_copy_(0, slots, projection(x))
            return padded.view(trees, length, -1, c.HEAD_DIM).transpose(1, 2)

        # The fused kernel has no sinks. So each query carries its sink in one more dimension, which only one more key
        # reads, and that key's value is zero.
        scale = c.HEAD_DIM**-0.5
        sinks = (self.sinks / scale).view(1, -1, 1, 1).expand(trees, -1, length, 1)
        queries = torch.cat([*rotate(heads(self.q_proj), *rotary), sinks], -1)
        keys = F.pad(torch.cat(rotate(heads(self.k_proj), *rotary), -1), (0, 1, 0, 1))
        keys[:, :, -1, -1] = 1
        values = F.pad(heads(self.v_proj), (0, 1, 0, 1))
        mixed = F.scaled_dot_product_attention(queries, keys, values, mask, scale=scale, enable_gqa=True)
        return self.o_proj(mixed[..., :-1].transpose(1, 2).reshape(trees * length, -1).index_select(0, slots))


class Experts(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gate_up_proj = nn.Parameter(torch.randn(c.EXPERTS, 2 * c.INTERMEDIATE, c.HIDDEN) * 0.06)
        self.gate_up_proj_bias = nn.Parameter(torch.zeros(c.EXPERTS, 2 * c.INTERMEDIATE))
        self.down_proj = nn.Parameter(torch.randn(c.EXPERTS, c.HIDDEN, c.INTERMEDIATE) * 0.03)
        self.down_proj_bias = nn.Parameter(torch.zeros(c.EXPERTS, c.HIDDEN))

    def forward(self, x: Tensor, counts: list[int], quantised: bool) -> Tensor:
        """`x` holds `counts[0]` rows for the first expert, then the second's, and so on."""

        def project(rows: Tensor, weights: Tensor, biases: Tensor) -> Tensor:
            return torch.cat(
                [*map(F.linear, rows.split(counts), mxfp4.rounded(weights) if quantised else weights, biases)]
            )

        gate, up = project(x, self.gate_up_proj, self.gate_up_proj_bias).unflatten(1, (-1, 2)).unbind(2)
        gate = F.hardtanh(gate.contiguous(), -math.inf, c.SWIGLU_LIMIT)
        up = F.hardtanh(up.contiguous(), -c.SWIGLU_LIMIT, c.SWIGLU_LIMIT)
        return project(F.silu(1.702 * gate) / 1.702 * (up + 1), self.down_proj, self.down_proj_bias)


class Mixture(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.router = nn.Linear(c.HIDDEN, c.EXPERTS)
        self.experts = Experts()

    def forward(self, x: Tensor, quantised: bool) -> tuple[Tensor, Tensor]:
        """The output, and a measure of imbalance that is 1 when the experts share the tokens evenly."""
        logits = self.router(x)
        scores, chosen = logits.topk(c.EXPERTS_PER_TOKEN)
        order = chosen.flatten().argsort(stable=True)
        counts = chosen.flatten().bincount(minlength=c.EXPERTS)
        tokens = order // c.EXPERTS_PER_TOKEN
        outputs = self.experts(x.index_select(0, tokens), counts.tolist(), quantised)
        mixed = torch.zeros_like(x).index_add_(0, tokens, outputs * scores.softmax(-1).flatten()[order, None])
        return mixed, c.EXPERTS * (logits.softmax(-1).mean(0) * counts / len(order)).sum()


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.input_layernorm = nn.RMSNorm(c.HIDDEN, c.NORM_EPSILON)
        self.self_attn = Attention()
        self.post_attention_layernorm = nn.RMSNorm(c.HIDDEN, c.NORM_EPSILON)
        self.mlp = Mixture()


class PracticeModel(nn.Module):
    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.embed_tokens = nn.Embedding(vocabulary, c.HIDDEN)
        self.layers = nn.ModuleList(Layer() for _ in range(c.LAYERS))
        self.norm = nn.RMSNorm(c.HIDDEN, c.NORM_EPSILON)
        self.lm_head = nn.Linear(c.HIDDEN, vocabulary, bias=False)

    def forward(self, batch: Batch, quantised: bool) -> tuple[Tensor, Tensor]:
        """Logits of the taught tokens [M, vocabulary], and the routers' mean imbalance."""
        near = batch.positions[:, :, None] - batch.positions[:, None, :] < c.WINDOW
        masks = {
            kind: F.pad(torch.where(visible, 0.0, -math.inf), (0, 1))[:, None]  # The last column is the sink's.
            for kind, visible in [("full_attention", batch.visible), ("sliding_attention", batch.visible & near)]
        }
        rotary = rotary_table(batch.positions)
        x = self.embed_tokens(batch.tokens)
        imbalances = []
        for layer, kind in zip(self.layers, c.LAYER_TYPES, strict=True):
            x = x + layer.self_attn(layer.input_layernorm(x), batch.slots, masks[kind], rotary)
            mixed, imbalance = layer.mlp(layer.post_attention_layernorm(x), quantised)
            x = x + mixed
            imbalances.append(imbalance)
        return self.lm_head(self.norm(x[batch.taught])), torch.stack(imbalances).mean()
