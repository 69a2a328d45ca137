"""Times a training step against PyTorch, on one core. Start it with perf/peers/torch_python.

Both draw 128 of 20,000 rows, run a 64-wide tanh network forwards and backwards in single precision
under an L1 loss, clip the gradient and take a step of Adam. PyTorch runs eagerly, with its default
Adam and with its fused one. The contenders take turns, and the least CPU time of each is shown.
"""

import argparse
import json
import os
import subprocess
import time
from pathlib import Path

import torch
from torch import nn

INPUTS, OUTPUTS, WIDTH, BATCH, ROWS = 24, 4, 64, 128, 20_000


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(WIDTH, WIDTH)
        self.second = nn.Linear(WIDTH, WIDTH)

    def forward(self, h: torch.Tensor) -> torch.Tensor:
        return h + self.second(torch.tanh(self.first(h)))


def pytorch_step(*, residual: bool, fused: bool, steps: int) -> float:
    """In microseconds."""
    hidden: list[nn.Module] = [nn.Tanh(), nn.Linear(WIDTH, WIDTH), nn.Tanh()]
    if residual:
        hidden = [Block() for _ in range(4)]
    network = nn.Sequential(nn.Linear(INPUTS, WIDTH), *hidden, nn.Linear(WIDTH, OUTPUTS))
    weights = list(network.parameters())
    adam = torch.optim.Adam(weights, lr=2e-3, fused=fused or None)
    x, y = torch.randn(ROWS, INPUTS), torch.randn(ROWS, OUTPUTS)

    def train(count: int) -> float:
        start = time.process_time()
        for _ in range(count):
            rows = torch.randint(ROWS, (BATCH,))
            adam.zero_grad()
            nn.functional.l1_loss(network(x[rows]), y[rows]).backward()
            nn.utils.clip_grad_norm_(weights, 1.0, foreach=fused or None)
            adam.step()
        return 1e6 * (time.process_time() - start) / count

    train(20)
    return train(steps)


def lissom_step(program: Path, *, residual: bool) -> float:
    only = f"--benchmark_filter=training_step/residual:{int(residual)}"
    printed = subprocess.check_output([program, only, "--benchmark_format=json"])
    return float(json.loads(printed)["benchmarks"][0]["cpu_time"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/perf/bench_learn"))
    parser.add_argument("--steps", type=int, default=400, help="of PyTorch in a round")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if options.steps < 1 or options.repeats < 1:
        parser.error("--steps and --repeats must be at least 1")

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    torch.set_num_threads(1)
    print(f"Microseconds a step; PyTorch {torch.__version__}")
    for name, residual in (("MLP, 2 hidden layers", False), ("4 residual blocks", True)):
        rounds = [
            (
                lissom_step(options.program, residual=residual),
                pytorch_step(residual=residual, fused=False, steps=options.steps),
                pytorch_step(residual=residual, fused=True, steps=options.steps),
            )
            for _ in range(options.repeats)
        ]
        ours, default, fused = map(min, zip(*rounds, strict=True))
        print(
            f"{name:22} Lissom {ours:5.0f}   PyTorch {default:5.0f} ({default / ours:.1f} times)"
            f"   fused {fused:5.0f} ({fused / ours:.1f} times)"
        )


if __name__ == "__main__":
    main()
