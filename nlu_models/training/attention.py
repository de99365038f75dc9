"""Q/K/V self-attention over a padded batch."""

from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention


class SelfAttention(nn.Module):
    """With a residual and a norm. torch's MultiheadAttention would fix the text's length when exported."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.head_width = width // heads
        self.query_key_value = nn.Linear(width, 3 * width)
        self.output = nn.Linear(width, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        rows, length, _ = vectors.shape
        projected = self.query_key_value(vectors).reshape(rows, length, 3, self.heads, self.head_width)
        query, key, value = projected.permute(2, 0, 3, 1, 4)
        attended = scaled_dot_product_attention(query, key, value, attn_mask=mask[:, None, None, :])
        result: Tensor = self.norm(vectors + self.output(attended.transpose(1, 2).flatten(2)))
        return result
