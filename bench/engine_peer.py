"""PyTorch Geometric's side of the engine benchmark. Answers each line of JSON on standard input with one."""

import base64
import json
import sys
import time

import torch
import torch_geometric
from torch_geometric.nn import GatedGraphConv, global_mean_pool


class Network(torch.nn.Module):
    def __init__(self, workload):
        super().__init__()
        self.terms = torch.nn.EmbeddingBag(workload["terms"], workload["width"], mode="sum", include_last_offset=True)
        self.gated = GatedGraphConv(workload["width"], workload["steps"])
        self.head = torch.nn.Linear(workload["width"], 1)

    def forward(self, batch, mask=None):
        states = self.gated(self.terms(batch["terms"], batch["termOffsets"]), batch["edges"], mask)
        return self.head(global_mean_pool(states, batch["graphOf"], len(batch["labels"]))).squeeze(1)

    def views(self, of):
        """Each parameter's values or gradient, under vulnlens's name and in its layout."""
        gru = self.gated.rnn
        return {
            "terms.table": of(self.terms.weight),
            **{f"gated.message{step}": matrix for step, matrix in enumerate(of(self.gated.weight))},
            "gated.gru.inputWeight": of(gru.weight_ih).T,
            "gated.gru.hiddenWeight": of(gru.weight_hh).T,
            "gated.gru.inputBias": of(gru.bias_ih),
            "gated.gru.hiddenBias": of(gru.bias_hh),
            "head.weight": of(self.head.weight).T,
            "head.bias": of(self.head.bias),
        }


def encode(tensors):
    return {name: base64.b64encode(each.detach().numpy().tobytes()).decode() for name, each in tensors.items()}


def batch_of(graphs):
    return {
        "terms": torch.tensor(graphs["terms"]),
        "termOffsets": torch.tensor(graphs["termOffsets"]),
        "edges": torch.tensor([graphs["from"], graphs["to"]]),
        "graphOf": torch.repeat_interleave(torch.tensor(graphs["offsets"]).diff()),
        "labels": torch.tensor(graphs["labels"], dtype=torch.float32),
    }


class Peer:
    def version(self):
        return f"PyTorch Geometric {torch_geometric.__version__} on PyTorch {torch.__version__}"

    def load(self, workload, weights, batches, threads, explaining, rate):
        """Builds the network, and returns its outputs and gradients on the first batch."""
        torch.set_num_threads(threads)
        self.network = Network(workload).requires_grad_(not explaining)
        for name, view in self.network.views(lambda parameter: parameter.data).items():
            values = torch.frombuffer(bytearray(base64.b64decode(weights[name])), dtype=torch.float32)
            view.copy_(values.view(view.shape))
        self.batches = [batch_of(graphs) for graphs in batches]
        if explaining:
            self.work = self.explain
            return encode(self.explain(self.batches[0]))
        self.work = self.train
        self.adam = torch.optim.Adam(self.network.parameters(), lr=rate, fused=True)
        logits = self.learn(self.batches[0])
        return encode({"logits": logits, **self.network.views(lambda parameter: parameter.grad)})

    def time(self, batches):
        """Milliseconds for all of these batches."""
        start = time.perf_counter()
        for batch in batches:
            self.work(self.batches[batch])
        return (time.perf_counter() - start) * 1000

    def learn(self, batch):
        self.adam.zero_grad()
        logits = self.network(batch)
        torch.nn.functional.binary_cross_entropy_with_logits(logits, batch["labels"], reduction="sum").backward()
        return logits

    def train(self, batch):
        self.learn(batch)
        self.adam.step()

    def explain(self, batch):
        mask = torch.full((batch["edges"].shape[1],), 0.5, requires_grad=True)
        logits = self.network(batch, mask)
        return {"logits": logits, "mask": torch.autograd.grad(logits.sum(), mask)[0]}


# The native back end does the same, and subnormal numbers would slow the peer.
torch.set_flush_denormal(True)
peer = Peer()
for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps(getattr(peer, request.pop("call"))(**request)), flush=True)
