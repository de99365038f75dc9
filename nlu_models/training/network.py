"""One encoder under a span head, a category head, or both."""

from torch import Tensor, nn
from transformers import PreTrainedModel

from nlu_models.serving.card import Card
from nlu_models.training.dpcnn_head import DpcnnHead
from nlu_models.training.gru_head import GruHead
from nlu_models.training.span_head import SpanHead


class Network(nn.Module):
    def __init__(self, encoder: PreTrainedModel, card: Card) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        category_head = DpcnnHead if card.category_head == "dpcnn" else GruHead
        self.encoder = encoder
        self.category_count = len(card.categories)
        self.span_head = SpanHead(width, len(card.span_labels), card.span_layers) if card.span_labels else None
        self.category_head = category_head(width, len(card.categories)) if card.categories else None

    def forward(self, pieces: Tensor, mask: Tensor | None = None) -> dict[str, Tensor]:
        """The scores of each head, as "tags" and "categories". Rows without padding need no mask."""
        vectors = self.encoder(input_ids=pieces, attention_mask=mask).last_hidden_state
        if mask is None:
            mask = pieces >= 0
        heads = {"tags": self.span_head, "categories": self.category_head}
        return {name: head(vectors, mask) for name, head in heads.items() if head is not None}
