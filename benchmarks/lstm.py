"""A tuned LSTM beside LogLinearLM, on a reference split of names.

Needs PyTorch, which charlm does not: `pip install torch`, and then
`python benchmarks/lstm.py italian-names`.
"""

import argparse
import math
import time
from typing import NamedTuple

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

import charlm
from charlm.text.alphabet import Alphabet
from charlm.text.streams import BOUNDARY


class Recipe(NamedTuple):
    units: int
    dropout: float
    epochs: int


RECIPES = {
    "italian-names": Recipe(units=256, dropout=0.4, epochs=30),
    "us-names": Recipe(units=320, dropout=0.3, epochs=25),
}
EMBEDDING_SIZE = 48
BATCH_SIZE = 64
LARGEST_STEP = 0.006
WEIGHT_DECAY = 0.15
PADDING = -100  # the label that cross_entropy ignores


class LSTM(nn.Module):
    def __init__(self, n_symbols: int, recipe: Recipe) -> None:
        super().__init__()
        self.embedding = nn.Embedding(n_symbols, EMBEDDING_SIZE)
        self.lstm = nn.LSTM(EMBEDDING_SIZE, recipe.units, batch_first=True)
        self.dropout = nn.Dropout(recipe.dropout)
        self.output = nn.Linear(recipe.units, n_symbols)

    def forward(self, names: list[torch.Tensor]) -> torch.Tensor:
        """The loss, in nats for each symbol, the ends included."""
        labels = pad_sequence(names, batch_first=True, padding_value=PADDING)
        previous = nn.functional.pad(labels[:, :-1], (1, 0), value=BOUNDARY)
        embedded = self.embedding(previous.clamp(min=BOUNDARY))
        states, _ = self.lstm(embedded)
        scores = self.output(self.dropout(states))
        return nn.functional.cross_entropy(scores.flatten(0, 1), labels.flatten())


def as_tensors(names: list[str], alphabet: Alphabet) -> list[torch.Tensor]:
    return [torch.tensor(alphabet.encode([name]).tolist()) for name in names]


def train(names: list[torch.Tensor], n_symbols: int, recipe: Recipe) -> LSTM:
    torch.manual_seed(0)
    model = LSTM(n_symbols, recipe)
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=WEIGHT_DECAY)
    n_steps = recipe.epochs * math.ceil(len(names) / BATCH_SIZE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LARGEST_STEP, n_steps)
    for _ in range(recipe.epochs):
        for rows in torch.randperm(len(names)).split(BATCH_SIZE):
            optimizer.zero_grad()
            model([names[row] for row in rows]).backward()
            optimizer.step()
            schedule.step()
    return model.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", choices=RECIPES)
    corpus = parser.parse_args().corpus
    torch.set_num_threads(1)
    seen, unseen = charlm.datasets.reference_split(corpus)

    began = time.process_time()
    ours = charlm.LogLinearLM().fit(seen)
    our_seconds = time.process_time() - began
    alphabet = ours.alphabet  # so that both choose among the same symbols

    began = time.process_time()
    lstm = train(as_tensors(seen, alphabet), len(alphabet), RECIPES[corpus])
    lstm_seconds = time.process_time() - began
    print(f"CPU seconds to fit: LogLinearLM {our_seconds:.1f}, LSTM {lstm_seconds:.1f}")

    known = set(seen)
    new = [name for name in unseen if name not in known]
    for label, names in {"test names": unseen, "not in training": new}.items():
        with torch.no_grad():
            lstm_loss = lstm(as_tensors(names, alphabet))
        losses = f"LogLinearLM {ours.loss(names):.3f}, LSTM {lstm_loss:.3f}"
        print(f"{len(names):,} {label}: {losses}")


if __name__ == "__main__":
    main()
