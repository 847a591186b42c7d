"""PyTorch Geometric's side of the engine benchmark. Answers each line of JSON on standard input with one."""

import base64
import json
import sys
import time

import torch
import torch_geometric
from torch_geometric.explain import Explainer, GNNExplainer
from torch_geometric.nn import GatedGraphConv, global_mean_pool


class Network(torch.nn.Module):
    def __init__(self, workload):
        super().__init__()
        self.terms = torch.nn.EmbeddingBag(workload["terms"], workload["width"], mode="sum", include_last_offset=True)
        self.gated = GatedGraphConv(workload["width"], workload["steps"])
        self.head = torch.nn.Linear(workload["width"], 1)

    def embed(self, batch):
        return self.terms(batch["terms"], batch["termOffsets"])

    def forward(self, x, edges, batch, mask=None):
        return self.head(global_mean_pool(self.gated(x, edges, mask), batch["graphOf"], len(batch["labels"]))).squeeze(1)

    def logits(self, batch, mask=None):
        return self(self.embed(batch), batch["edges"], batch, mask)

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


class EvenStart(GNNExplainer):
    """Starts as ours does, from masks of one half and with the penalty on from the first step."""

    def _initialize_masks(self, x, edge_index):
        super()._initialize_masks(x, edge_index)
        self.edge_mask.data.zero_()
        self.hard_edge_mask = torch.ones_like(self.edge_mask, dtype=torch.bool)


def encode(tensors):
    return {name: base64.b64encode(each.detach().cpu().numpy().tobytes()).decode() for name, each in tensors.items()}


def batch_of(graphs, device):
    batch = {
        "terms": torch.tensor(graphs["terms"]),
        "termOffsets": torch.tensor(graphs["termOffsets"]),
        "edges": torch.tensor([graphs["from"], graphs["to"]]),
        "graphOf": torch.repeat_interleave(torch.tensor(graphs["offsets"]).diff()),
        "labels": torch.tensor(graphs["labels"], dtype=torch.float32),
    }
    return {name: tensor.to(device) for name, tensor in batch.items()}


class Peer:
    def use(self, device):
        """Chooses the device, and says what runs on it."""
        self.device = device
        name = torch.cuda.get_device_name() if device == "cuda" else "the processor"
        return f"PyTorch Geometric {torch_geometric.__version__} with PyTorch {torch.__version__}, on {name}"

    def load(self, workload, weights, batches, threads, explaining, rate):
        """Builds the network, and returns its outputs and gradients on the first batch."""
        torch.set_num_threads(threads)
        self.network = Network(workload).to(self.device).requires_grad_(not explaining)
        for name, view in self.network.views(lambda parameter: parameter.data).items():
            values = torch.frombuffer(bytearray(base64.b64decode(weights[name])), dtype=torch.float32)
            view.copy_(values.view(view.shape))
        self.batches = [batch_of(graphs, self.device) for graphs in batches]
        if explaining:
            self.work = self.explain
            return encode(self.explain(self.batches[0]))
        self.work = self.train
        self.adam = torch.optim.Adam(self.network.parameters(), lr=rate, fused=True)
        logits = self.learn(self.batches[0])
        return encode({"logits": logits, **self.network.views(lambda parameter: parameter.grad)})

    def time(self, batches):
        """Milliseconds for all of these batches."""
        start = self.now()
        for batch in batches:
            self.work(self.batches[batch])
        return self.now() - start

    def now(self):
        if self.device == "cuda":
            torch.cuda.synchronize()
        return time.perf_counter() * 1000

    def learn(self, batch):
        self.adam.zero_grad()
        logits = self.network.logits(batch)
        torch.nn.functional.binary_cross_entropy_with_logits(logits, batch["labels"], reduction="sum").backward()
        return logits

    def train(self, batch):
        self.learn(batch)
        self.adam.step()

    def explain(self, batch):
        mask = torch.full((batch["edges"].shape[1],), 0.5, requires_grad=True, device=self.device)
        logits = self.network.logits(batch, mask)
        return {"logits": logits, "mask": torch.autograd.grad(logits.sum(), mask)[0]}

    def explain_each(self, settings):
        """Milliseconds and masks from the library's GNNExplainer, on each batch but the first, which joins them all."""
        explainer = Explainer(
            self.network,
            EvenStart(settings["steps"], settings["rate"], edge_size=settings["size"], edge_ent=settings["entropy"]),
            explanation_type="phenomenon",
            edge_mask_type="object",
            model_config={"mode": "binary_classification", "task_level": "graph", "return_type": "raw"},
        )
        vulnerable = torch.ones(1, device=self.device)

        def mask_of(batch):
            return explainer(self.network.embed(batch), batch["edges"], target=vulnerable, batch=batch).edge_mask

        mask_of(self.batches[1])
        start = self.now()
        masks = torch.cat([mask_of(batch) for batch in self.batches[1:]])
        return self.now() - start, encode({"masks": masks})

    def explain_together(self, settings):
        """The same masks from one loop over all graphs at once, which the library's explainer does not offer."""
        batch = self.batches[0]
        edges = batch["edges"]
        owners = batch["graphOf"][edges[0]]
        weights = settings["entropy"] / owners.bincount()[owners]

        def fit():
            x = self.network.embed(batch)
            logits = torch.zeros(len(owners), requires_grad=True, device=self.device)
            adam = torch.optim.Adam([logits], lr=settings["rate"], fused=True)
            for _ in range(settings["steps"]):
                adam.zero_grad()
                mask = logits.sigmoid()
                entropy = torch.nn.functional.softplus(logits) - logits * mask
                loss = torch.nn.functional.softplus(-self.network(x, edges, batch, mask)).sum()
                (loss + (settings["size"] * mask + weights * entropy).sum()).backward()
                adam.step()
            return logits.sigmoid()

        fit()
        start = self.now()
        masks = fit()
        return self.now() - start, encode({"masks": masks})


# The native back end does the same, and subnormal numbers would slow the peer.
torch.set_flush_denormal(True)
peer = Peer()
for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps(getattr(peer, request.pop("call"))(**request)), flush=True)
