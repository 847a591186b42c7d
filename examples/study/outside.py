"""A PyTorch Geometric detector and two explainers that join a study through files.

    vulnlens study examples/study/pairs.jsonl.gz --preset quick --export graphs.jsonl
    python examples/study/outside.py graphs.jsonl explanations.jsonl
    vulnlens study examples/study/pairs.jsonl.gz --preset quick --output out \\
        --detectors pyg-gcn --explanations explanations.jsonl
"""

import json
import sys
import time
from collections import Counter

import torch
from torch_geometric.data import Batch, Data
from torch_geometric.nn import GCNConv, global_max_pool

DETECTOR = "pyg-gcn"
EPOCHS = 20


class Detector(torch.nn.Module):
    def __init__(self, words, width):
        super().__init__()
        self.embed = torch.nn.Linear(words, width, bias=False)
        self.layers = torch.nn.ModuleList(GCNConv(width, width) for _ in range(2))
        self.head = torch.nn.Linear(width, 1)

    def forward(self, x, edge_index, batch=None):
        x = self.embed(x)
        for layer in self.layers:
            x = x + layer(x, edge_index).relu()
        return self.head(global_max_pool(x, batch)).squeeze(1)


def as_data(graph, vocabulary):
    """Each node's features are the counts of its tokens."""
    x = torch.zeros(len(graph["nodeTokens"]), len(vocabulary))
    for node, tokens in enumerate(graph["nodeTokens"]):
        for token in filter(vocabulary.__contains__, tokens):
            x[node, vocabulary[token]] += 1
    edge_index = torch.tensor(graph["edgeIndex"], dtype=torch.long)
    return Data(x=x, edge_index=edge_index, y=torch.tensor([float(graph["label"])]))


def trained(model, examples):
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
    # The export has each fix straight after its function, and a batch that keeps them together learns faster.
    batches = [Batch.from_data_list(examples[at : at + 32]) for at in range(0, len(examples), 32)]
    for _ in range(EPOCHS):
        for at in torch.randperm(len(batches)):
            batch = batches[at]
            optimiser.zero_grad()
            logits = model(batch.x, batch.edge_index, batch.batch)
            torch.nn.functional.binary_cross_entropy_with_logits(logits, batch.y).backward()
            optimiser.step()
    return model


def gradient_times_input(model, data):
    x = data.x.clone().requires_grad_()
    (slopes,) = torch.autograd.grad(model(x, data.edge_index).sum(), x)
    return (slopes * data.x).sum(1)


@torch.no_grad()
def occlusion(model, data):
    """How far the logit falls when each node in turn is blanked."""
    copies = Batch.from_data_list([data] * data.num_nodes)
    copies.x[torch.arange(data.num_nodes) * (data.num_nodes + 1)] = 0
    return model(data.x, data.edge_index) - model(copies.x, copies.edge_index, copies.batch)


def lines_about(graph, data, role, model):
    head = {"detector": DETECTOR, "model": role, "id": graph["id"]}
    yield {**head, "score": model(data.x, data.edge_index).sigmoid().item()}
    # Only the functions that the study may choose, and their clones, have an order.
    for explain in (gradient_times_input, occlusion) if "order" in graph else ():
        start = time.perf_counter()
        scores = explain(model, data).tolist()
        milliseconds = round(1000 * (time.perf_counter() - start), 2)
        yield {**head, "explainer": explain.__name__, "scores": scores, "milliseconds": milliseconds}


def main(graphs_path, output_path):
    torch.manual_seed(1)
    torch.set_num_threads(1)
    with open(graphs_path, encoding="utf-8") as file:
        graphs = [graph for graph in map(json.loads, file) if "nodeTokens" in graph]
    training = [graph for graph in graphs if graph["split"] == "train"]
    counts = Counter(token for graph in training for tokens in graph["nodeTokens"] for token in tokens)
    vocabulary = {token: at for at, (token, _) in enumerate(counts.most_common(500))}
    examples = [as_data(graph, vocabulary) for graph in training]
    models = {
        "base": trained(Detector(len(vocabulary), 32), examples),
        "twin": trained(Detector(len(vocabulary), 40), examples),
        "randomised": Detector(len(vocabulary), 32),
    }

    with open(output_path, "w", encoding="utf-8") as file:
        header = {"format": "vulnlens-explanations", "schemaVersion": 1, "study": graphs[0]["study"]}
        print(json.dumps(header), file=file)
        for graph in (graph for graph in graphs if graph["split"] == "test"):
            data = as_data(graph, vocabulary)
            for role in ["base"] if "cloneOf" in graph else models:
                for line in lines_about(graph, data, role, models[role]):
                    print(json.dumps(line), file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
