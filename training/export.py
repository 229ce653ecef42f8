"""Writes trained weights as 8-bit ONNX files."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_static

from eigenroom.faces.network.weights import as_blocks
from training.batches import batches_for
from training.networks import LOG_MIDDLE, LOG_SPREAD, all_networks
from training.pool import CHUNK, Pool

EXAMPLES = 256
BODY_INPUT = "/Transpose_output_0"


class _FromBytes(torch.nn.Module):
    def __init__(self, network: torch.nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, blocks: torch.Tensor) -> torch.Tensor:
        return self.network.from_blocks(blocks.float())


class _Examples(CalibrationDataReader):
    def __init__(self, blocks: np.ndarray) -> None:
        self._batches = iter(np.array_split(blocks, len(blocks) // 8))

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(({"blocks": batch} for batch in self._batches), None)


def export(weights: Path, pack: Path, folder: Path) -> None:
    torch.manual_seed(0)
    networks = all_networks()
    networks.load_state_dict(torch.load(weights, map_location="cpu"))
    pool = Pool(pack, EXAMPLES, 1, 0, "cpu")
    pool.take_chunks(EXAMPLES // CHUNK)
    pool.close()
    folder.mkdir(exist_ok=True)
    for name, batch in batches_for(pool, networks, EXAMPLES).items():
        blocks = as_blocks(batch.grey[:, 0].round().clamp(0, 255).byte().numpy())
        _write(_FromBytes(networks[name]).eval(), torch.from_numpy(blocks), folder / f"{name}.onnx")


def _write(network: _FromBytes, examples: torch.Tensor, path: Path) -> None:
    is_proposer = path.stem == "proposer"
    picture_axes = {1: "rows", 2: "columns"} if is_proposer else {}
    free_axes = {"blocks": {0: "count"} | picture_axes}
    with tempfile.TemporaryDirectory() as scratch:
        exact = Path(scratch, "exact.onnx")
        torch.onnx.export(
            network, examples[:1], exact, input_names=["blocks"], dynamic_axes=free_axes, opset_version=17, dynamo=False
        )
        body = [node.name for node in onnx.load(exact).graph.node if "/body/" in node.name]
        exact_input = {"scale": np.array(1 / LOG_SPREAD, np.float32), "zero_point": np.array(LOG_MIDDLE, np.uint8)}
        overrides = {BODY_INPUT: [exact_input]} if is_proposer else {}
        quantize_static(
            exact,
            path,
            _Examples(examples.numpy()),
            quant_format=QuantFormat.QOperator,
            nodes_to_quantize=body,
            per_channel=True,
            reduce_range=True,  # with 7-bit weights, processors without VNNI cannot overflow
            activation_type=QuantType.QUInt8,
            weight_type=QuantType.QInt8,
            extra_options={"CalibMovingAverage": True, "TensorQuantOverrides": overrides},
        )
    if is_proposer:
        _feed_bytes(path)


def _feed_bytes(path: Path) -> None:
    """The proposer's input is already its first layer's 8-bit one. Going by way of floats took a third of its time."""
    model = onnx.load(path)
    nodes = model.graph.node
    first = next(index for index, node in enumerate(nodes) if node.op_type == "QuantizeLinear")
    nodes[first].CopyFrom(onnx.helper.make_node("Transpose", ["blocks"], nodes[first].output, perm=(0, 3, 1, 2)))
    del nodes[:first]
    onnx.save(model, path)
