"""How fast PyTorch trains the classic tagger on one thread, to set beside `zhuanming train`.

python torch_speed.py CORPORA
"""

import random
import sys
import time
from pathlib import Path

import torch
from torch import nn

from bundled.corpora import read_corpus
from bundled.crf import Crf
from bundled.labels import ENTITY_TAGS, entity_mask
from bundled.predict import equal_length_batches

VOCABULARY, EMBEDDING, UNITS = 5000, 100, 128
BATCHES = 400


def main() -> None:
    torch.set_num_threads(1)
    sentences = read_corpus(Path(sys.argv[1]), "msra", "train")
    # Equal lengths need no packing, which is PyTorch's fast path.
    batches = random.Random(1).sample(equal_length_batches([s.text for s in sentences]), BATCHES)
    embedding, dropout = nn.Embedding(VOCABULARY, EMBEDDING), nn.Dropout(0.3)
    lstm = nn.LSTM(EMBEDDING, UNITS, bidirectional=True)
    dense, crf = nn.Linear(2 * UNITS, len(ENTITY_TAGS)), Crf(ENTITY_TAGS)
    parameters = [p for layer in (embedding, lstm, dense, crf) for p in layer.parameters()]
    optimiser = torch.optim.Adam(parameters, fused=True)

    characters, seconds = 0, 0.0
    for batch in ([sentences[index] for index in indices] for indices in batches):
        ids = torch.tensor([[ord(c) % VOCABULARY for c in s.text] for s in batch]).T  # [time, batch]
        allowed = [entity_mask(len(s.text), s.entities) for s in batch]  # each [time, tags]
        began = time.perf_counter()
        emissions = dense(dropout(lstm(dropout(embedding(ids)))[0]))  # [time, batch, tags]
        crf.surrogate_loss(emissions, allowed).backward()
        nn.utils.clip_grad_norm_(parameters, 5)
        optimiser.step()
        optimiser.zero_grad()
        characters, seconds = characters + ids.numel(), seconds + time.perf_counter() - began
    print(f"{characters / seconds:,.0f} characters a second")


if __name__ == "__main__":
    main()
