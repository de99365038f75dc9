"""Made-up labelled texts, and a tiny encoder with random weights to train on them."""

import random
import string
from pathlib import Path

import torch
from transformers import BertConfig, BertModel, BertTokenizer

from nlu_models.serving.prediction import Entity
from nlu_models.training.examples import Example

PARTS = ["pump", "motor", "belt", "valve", "主轴", "油泵", "皮带"]
# A part with one of these before it holds the bare part as a span of its own.
KINDS = ["drive", "spare"]
FAILURES = {
    "leak": ["leaking", "dripping", "漏油"],
    "noise": ["noisy", "rattling", "异响"],
    "break": ["cracked", "torn", "断裂"],
}
FILLERS = ["today", "again", "found", "night shift", "今天", "发现"]


def make_examples(count: int, seed: int) -> list[Example]:
    chance = random.Random(seed)
    return [_example(chance) for _ in range(count)]


def _example(chance: random.Random) -> Example:
    category = chance.choice(list(FAILURES))
    text = " ".join(chance.sample(FILLERS, chance.randint(0, 3))) + f" {chance.randint(1, 9)}, "
    starts = [len(text)]
    if chance.random() < 0.3:
        text += chance.choice(KINDS) + " "
        starts.append(len(text))
    text += chance.choice(PARTS)
    entities = [Entity(start, len(text), "part") for start in starts]
    failure = chance.choice(FAILURES[category])
    text += " " + failure
    entities.append(Entity(len(text) - len(failure), len(text), "failure"))
    return Example(" ".join([text, *chance.sample(FILLERS, chance.randint(0, 2))]), tuple(entities), category)


def write_encoder(folder: Path, neurons: int = 64) -> Path:
    words = " ".join([*PARTS, *KINDS, *FILLERS, *(word for words in FAILURES.values() for word in words)]).split()
    known = {piece for word in words for piece in ([word] if word.isascii() else word)}
    known |= {*string.ascii_lowercase, *string.digits, ",", *(f"##{letter}" for letter in string.ascii_lowercase)}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(known)]
    BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces), hidden_size=64, num_hidden_layers=1, num_attention_heads=2, intermediate_size=neurons
    )
    model = BertModel(config)
    # With random weights, positions are only noise, which takes many epochs to see past.
    torch.nn.init.zeros_(model.embeddings.position_embeddings.weight)
    model.save_pretrained(folder)
    return folder
