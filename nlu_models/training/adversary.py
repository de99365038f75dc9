"""Adversarial training by the fast gradient method (Miyato, Dai and Goodfellow, 2017)."""

from collections.abc import Callable

from torch import Tensor, nn

# How far a text's embeddings are pushed, as a share of their length.
PUSH = 0.1


def learn_twice(learn: Callable[[], None], embeddings: nn.Module, mask: Tensor) -> None:
    """Runs forward and backward, and again with the frozen embeddings pushed the way that most raises the loss."""
    seen: list[Tensor] = []
    with embeddings.register_forward_hook(lambda _module, _pieces, vectors: seen.append(vectors.requires_grad_())):
        learn()
    slope = seen[0].grad
    assert slope is not None
    lengths = (seen[0].detach() * mask[..., None]).norm(dim=(1, 2), keepdim=True)
    push = PUSH * lengths * nn.functional.normalize(slope, dim=(1, 2))
    with embeddings.register_forward_hook(lambda _module, _pieces, vectors: vectors + push):
        learn()
