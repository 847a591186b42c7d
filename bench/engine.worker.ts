import { serveReplica } from "../src/learning/training/replicas.js";
import { Network, type Setup } from "./engine-work.js";

await serveReplica(async (setup: Setup) => new Network(setup));
