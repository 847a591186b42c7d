"""A PyTorch Geometric detector that vulnlens explains and measures over a live bridge.

    vulnlens data export examples/study/pairs.jsonl.gz --output graphs.jsonl
    python examples/detectors/pyg.py train graphs.jsonl weights.pt
    vulnlens explain examples/c/image.c --explainer all --bridge "python examples/detectors/pyg.py serve weights.pt"
"""

import functools
import hashlib
import json
import sys
import zlib

import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from torch_geometric.data import Batch, Data
from torch_geometric.explain.algorithm.utils import clear_masks, set_masks
from torch_geometric.loader import DataLoader
from torch_geometric.nn import GraphConv, global_max_pool

WORDS, WIDTH, EPOCHS = 2048, 32, 40


def data_of(graph):
    """An export's line and a request's graph have the same keys."""
    words = [[zlib.crc32(token.encode("utf-8", "replace")) % WORDS for token in tokens] for tokens in graph["nodeTokens"]]
    return Data(
        words=torch.tensor([word for node in words for word in node], dtype=torch.long),
        lengths=torch.tensor([len(node) for node in words]),
        edge_index=torch.tensor(graph["edgeIndex"], dtype=torch.long),
        num_nodes=len(words),
        y=float(graph.get("label", 0)),
    )


class Detector(torch.nn.Module):
    def __init__(self, seed):
        super().__init__()
        torch.manual_seed(seed)
        self.words = torch.nn.EmbeddingBag(WORDS, WIDTH)
        self.layers = torch.nn.ModuleList(GraphConv(WIDTH, WIDTH) for _ in range(2))
        self.head = torch.nn.Linear(WIDTH, 1)

    def forward(self, batch, node_mask=None):
        states = self.words(batch.words, batch.lengths.cumsum(0) - batch.lengths)
        if node_mask is not None:
            states = states * node_mask[:, None]
        for layer in self.layers:
            states = layer(states, batch.edge_index).relu()
        return self.head(global_max_pool(states, batch.batch))[:, 0], states


def train(export, output):
    with open(export, encoding="utf-8") as lines:
        _header, *graphs = map(json.loads, lines)
    data = [data_of(graph) for graph in graphs if graph["split"] == "train" and "failure" not in graph]
    weights = {}
    for seed, name in enumerate(["base", "twin"]):
        model = Detector(seed)
        optimiser = torch.optim.Adam(model.parameters(), 0.01)
        for _ in range(EPOCHS):
            for batch in DataLoader(data, batch_size=64, shuffle=True):
                optimiser.zero_grad()
                binary_cross_entropy_with_logits(model(batch)[0], batch.y).backward()
                optimiser.step()
        weights[name] = model.state_dict()
    torch.save(weights, output)


def score(model, request):
    inputs, want = request["inputs"], request["want"]
    graphs = [data_of(graph) for graph in request["graphs"]]
    batch = Batch.from_data_list([graphs[one["graph"]] for one in inputs])
    node_mask, edge_mask = (
        torch.tensor([value for one in inputs for value in one[key]], dtype=torch.float, requires_grad=True)
        for key in ["nodeMask", "edgeMask"]
    )
    set_masks(model, edge_mask, batch.edge_index, apply_sigmoid=False)
    logits, states = model(batch, node_mask)
    clear_masks(model)

    def slopes(values):
        # A logit depends on its own graph alone, so their sum has each one's gradient.
        return torch.autograd.grad(logits.sum(), values, retain_graph=True)[0]

    def split(values, key):
        return [part.tolist() for part in values.split([len(one[key]) for one in inputs])]

    answers = {
        "logits": logits.tolist,
        "nodeGradients": lambda: split(slopes(node_mask), "nodeMask"),
        "edgeGradients": lambda: split(slopes(edge_mask), "edgeMask"),
        "states": lambda: split(states, "nodeMask"),
        "stateGradients": lambda: split(slopes(states), "nodeMask"),
    }
    return {key: answers[key]() for key in want}


def serve(path):
    trained = torch.load(path, weights_only=True)
    with open(path, "rb") as weights, open(__file__, "rb") as code:
        version = hashlib.sha256(weights.read() + code.read()).hexdigest()
    offers = {"gradients": True, "states": WIDTH, "twin": True, "randomised": True}

    @functools.cache
    def model_of(name, seed):
        model = Detector(seed)
        if name != "randomised":
            model.load_state_dict(trained[name])
        return model.eval().requires_grad_(False)

    for line in sys.stdin.buffer:
        request = json.loads(line)
        if request["request"] == "describe":
            reply = {"protocol": 1, "name": "pyg", "version": version, **offers}
        else:
            reply = score(model_of(request["weights"], request.get("seed", 0)), request)
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    torch.set_num_threads(1)
    command = {("train", 4): train, ("serve", 3): serve}.get(("".join(sys.argv[1:2]), len(sys.argv)))
    if command is None:
        sys.exit(__doc__)
    command(*sys.argv[2:])
