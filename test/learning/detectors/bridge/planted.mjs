// The planted model of the explainers' tests as a program: 8 for each edge from a `receive` to a `copy`, less 3.
// Its argument is "full", "scores", or a way to go wrong.
import { createInterface } from "node:readline";

const mode = process.argv[2];

function run({ nodeCode, edgeIndex: [from, to] }, { nodeMask, edgeMask }, gain) {
  const [hits, nodeGradients, edgeGradients] = [nodeMask, nodeMask, edgeMask].map((mask) => mask.map(() => 0));
  for (const [edge, a] of from.entries()) {
    const b = to[edge];
    if (!/receive/.test(nodeCode[a]) || !/copy/.test(nodeCode[b])) continue;
    hits[b] += nodeMask[a] * nodeMask[b] * edgeMask[edge];
    nodeGradients[a] += gain * nodeMask[b] * edgeMask[edge];
    nodeGradients[b] += gain * nodeMask[a] * edgeMask[edge];
    edgeGradients[edge] = gain * nodeMask[a] * nodeMask[b];
  }
  const logits = gain * hits.reduce((sum, hit) => sum + hit) - 3;
  return {
    logits,
    nodeGradients,
    edgeGradients,
    states: hits.map((hit) => [hit]),
    stateGradients: hits.map(() => [gain]),
  };
}

for await (const line of createInterface({ input: process.stdin })) {
  const { request, weights, want, graphs, inputs } = JSON.parse(line);
  let reply = { protocol: mode === "newer" ? 2 : 1, name: "planted", version: "1" };
  if (mode === "full") Object.assign(reply, { gradients: true, states: 1, twin: true, randomised: true });
  if (request === "score") {
    if (mode === "dies") process.exit(3);
    if (mode === "chatty") console.log("loading weights");
    const gain = { base: 8, twin: 7, randomised: 0 }[weights];
    const runs = inputs.map((input) => run(graphs[input.graph], input, gain));
    reply = Object.fromEntries(want.map((key) => [key, runs.map((one) => one[key])]));
    if (mode === "short") reply.logits = [];
    if (mode === "refuses") reply = { error: "out of memory" };
  }
  const text = JSON.stringify(reply);
  process.stdout.write(mode === "windows" ? `\uFEFF${text}\r\n\r\n` : `${text}\n`);
}
