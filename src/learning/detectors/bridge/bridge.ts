import { z } from "zod";
import { digestOf } from "../../../base/digest.js";
import { UserError } from "../../../base/errors.js";
import { TYPE_NAMES } from "../../features/stored-graph.js";
import type { Detector, Insight } from "../detector.js";
import { type ModelDescription, registerLiveModel } from "../model-file.js";
import { registerDetector } from "../registry.js";
import { oneOf, type TrainingSettings, trainingSettings } from "../settings.js";
import { BridgedNetwork, type SentGraph, sentGraph } from "./network.js";
import { type CommandLine, Program } from "./program.js";

const PROTOCOL = 1;
const DEFAULT_SECONDS = 120;
/** The most that a float32 holds exactly. */
const MOST_SEED = 2 ** 24;

const descriptionSchema = z.object({
  protocol: z.literal(PROTOCOL),
  name: z.string(),
  version: z.string().min(1),
  threshold: z.number().min(0).max(1).default(0.5),
  gradients: z.boolean().default(false),
  states: z.int().min(0).default(0),
  twin: z.boolean().default(false),
  randomised: z.boolean().default(false),
});

export interface BridgeOptions {
  /** The most seconds to wait for one answer. 120 by default. */
  readonly timeout?: number;
}

/** A running program. Its models' names can stand wherever a model file can. */
export interface Bridge {
  readonly model: string;
  /** Absent if the program has no twin. */
  readonly twin?: string;
  /** Whether it has the twin and the randomised weights that a study needs. */
  readonly canBeStudied: boolean;
  close(): void;
}

type BridgeSettings = TrainingSettings & { readonly weights: "base" | "twin" };

function detectorOf(program: Program, offer: z.output<typeof descriptionSchema>): Detector<BridgeSettings, SentGraph> {
  const lacks: Insight[] = ["operations"];
  if (!offer.gradients) lacks.push("gradients");
  if (offer.states === 0) lacks.push("states");
  return {
    name: offer.name,
    lacks,
    settings: { ...trainingSettings({}), weights: oneOf("base", ["base", "twin"], "which weights the program uses") },
    encoder: () => sentGraph,
    build(store, { weights }) {
      // Its one parameter is 0 for the trained weights. Drawn afresh, it is the seed from which the program draws its own.
      const seed = store.add("seed", 1, 1, (random) => 1 + random.below(MOST_SEED)).item();
      if (seed > 0 && !offer.randomised) throw new UserError(`the program of ${offer.name} has no randomised weights`);
      return new BridgedNetwork(store.engine, program, offer, seed > 0 ? { weights: "randomised", seed } : { weights });
    },
  };
}

/** Starts a detector in another program. Only a caller can: no file that vulnlens reads names such a program. */
export async function openBridge(command: CommandLine, { timeout }: BridgeOptions = {}): Promise<Bridge> {
  if (([command].flat()[0] ?? "").trim() === "") throw new UserError("a bridge needs a command");
  const program = await Program.start(command, timeout ?? DEFAULT_SECONDS);
  const offer = program.ask({ request: "describe", protocol: PROTOCOL, ...TYPE_NAMES }, descriptionSchema);
  const { name, version, threshold } = offer;
  try {
    registerDetector(detectorOf(program, offer));
  } catch (error) {
    program.close();
    throw error;
  }
  function register(model: string, weights: BridgeSettings["weights"]): string {
    const description: ModelDescription = {
      detector: name,
      settings: { weights },
      features: sentGraph.name,
      vocabulary: "",
      thresholds: { c: threshold, cpp: threshold, java: threshold },
      data: [],
      trainedOn: "",
    };
    const tensors = new Map([["seed", { shape: [1, 1], data: new Float32Array(1) }]]);
    registerLiveModel(model, { description, tensors }, digestOf([name, version, weights]));
    return model;
  }
  return {
    model: register(name, "base"),
    twin: offer.twin ? register(`${name}-twin`, "twin") : undefined,
    canBeStudied: offer.twin && offer.randomised,
    close: () => program.close(),
  };
}
