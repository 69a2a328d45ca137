"""The only module that imports PyTorch."""

from typing import TYPE_CHECKING

import torch
from torch import nn

if TYPE_CHECKING:
    from ._network import Network


class TorchNetwork(nn.Module):
    """Its parameters are those of `layers`; the scalings are buffers."""

    def __init__(self, network: "Network") -> None:
        super().__init__()
        self.residual = network.form == "residual"
        activations = {"tanh": nn.Tanh, "relu": nn.ReLU, "silu": nn.SiLU, "elu": nn.ELU}
        self.activation = activations[network.activation]()
        self.layers = nn.ModuleList()
        for weight, bias in network.layers:
            # On the meta device, a layer draws none of the user's random numbers.
            layer = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
            layer.weight = nn.Parameter(torch.tensor(weight))
            layer.bias = nn.Parameter(torch.tensor(bias))
            self.layers.append(layer)
        for side, scaling in (("input", network.input_scaling), ("output", network.output_scaling)):
            self.register_buffer(f"{side}_mean", torch.tensor(scaling.mean))
            self.register_buffer(f"{side}_deviation", torch.tensor(scaling.deviation))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        h = (x - self.input_mean) / self.input_deviation
        *hidden, head = self.layers
        if self.residual:
            h = hidden[0](h)
            for first, second in zip(hidden[1::2], hidden[2::2], strict=True):
                h = h + second(self.activation(first(h)))
        else:
            for layer in hidden:
                h = self.activation(layer(h))
        return self.output_mean + self.output_deviation * head(h)
