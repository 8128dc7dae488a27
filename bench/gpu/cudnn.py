"""Times PyTorch's f32 BiLSTM, which is cuDNN's on an NVIDIA GPU, from ids on the host to emissions on the host.

Takes a request as JSON (see main.ts), and prints the device and the characters a second for each size of batch.
"""

import json
import statistics
import sys
import time

import torch
from torch import nn

WARM_UP_RUNS = 5
FEWEST_RUNS = 3


class Emitter(nn.Module):
    def __init__(self, vocabulary: int, embedding: int, units: int, layers: int, tags: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary, embedding)
        self.lstm = nn.LSTM(embedding, units, layers, bidirectional=True)
        self.dense = nn.Linear(2 * units, tags)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:  # [time, batch] to [time, batch, tags]
        return self.dense(self.lstm(self.embedding(ids))[0])


@torch.inference_mode()
def speed(emitter: Emitter, ids: torch.Tensor, device: str, seconds: float) -> float:
    def run() -> float:
        start = time.perf_counter()
        emitter(ids.to(device)).cpu()
        return time.perf_counter() - start

    for _ in range(WARM_UP_RUNS):
        run()
    times = [run() for _ in range(FEWEST_RUNS)]
    deadline = time.perf_counter() + seconds
    while time.perf_counter() < deadline:
        times.append(run())
    return ids.numel() / statistics.median(times)


def main(shape: dict[str, int], length: int, counts: list[int], seconds: float) -> None:
    torch.backends.cudnn.allow_tf32 = False  # TF32 keeps 10 bits of a mantissa, and we keep 23
    device = "cuda" if torch.cuda.is_available() else "cpu"
    emitter = Emitter(**shape).to(device).eval()
    batches = [torch.randint(shape["vocabulary"], (length, count)) for count in counts]  # [time, batch]
    where = (
        f"cuDNN {torch.backends.cudnn.version()} on {torch.cuda.get_device_name()}"
        if device == "cuda"
        else "the CPU, without cuDNN"
    )
    speeds = [speed(emitter, ids, device, seconds) for ids in batches]
    print(json.dumps({"device": f"PyTorch {torch.__version__} with {where}", "speeds": speeds}))


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
