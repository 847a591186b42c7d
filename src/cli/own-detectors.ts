/** Only these options run a user's code or program. A config file, which may come with the scanned code, has no such key. */
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { messageOf, UserError } from "../base/errors.js";
import { registerDetector } from "../learning/detectors/registry.js";
import { canExplain } from "../learning/explainers/needs.js";
import { GENERAL_EXPLAINERS, PAPER_EXPLAINERS } from "../learning/explainers/registry.js";
import { positiveInteger } from "./options.js";

const MODEL_COMMANDS = ["scan", "explain", "train", "train-explainer", "evaluate", "calibrate", "study"];

interface OwnFlags {
  detectorModule?: string;
  bridge?: string;
  bridgeTimeout?: number;
}

export function addOwnDetectorOptions(program: Command): void {
  for (const command of program.commands.filter((one) => MODEL_COMMANDS.includes(one.name()))) {
    command.optionsGroup("Your own detector:");
    command.option("--detector-module <file>", "run this JavaScript module, whose default export is a detector");
    if (command.name() !== "train") {
      command.option("--bridge <command>", "start this program and use it as the model");
      command.option("--bridge-timeout <seconds>", "how long it may take to answer (default: 120)", positiveInteger);
    }
    command.hook("preAction", useOwnFlags);
  }
}

/** Turns these flags into the command's own, so that its action need not know of them. */
async function useOwnFlags(command: Command): Promise<void> {
  const flags = command.opts<OwnFlags>();
  const { detectorModule, bridge, bridgeTimeout } = flags;
  for (const key of ["detectorModule", "bridge", "bridgeTimeout"] as const) delete flags[key];
  if (bridgeTimeout !== undefined && bridge === undefined) throw new UserError("--bridge-timeout needs --bridge");
  if (command.getOptionValue("fixes") !== undefined && (detectorModule ?? bridge) !== undefined) {
    throw new UserError("--fixes replays the default scan, and takes no detector of your own");
  }
  if (detectorModule !== undefined) await useModule(command, detectorModule);
  if (bridge !== undefined) await useBridge(command, bridge, bridgeTimeout);
}

async function useModule(command: Command, path: string): Promise<void> {
  if (!existsSync(path)) throw new UserError(`there is no detector module ${path}`);
  let name: string;
  try {
    const { default: detector } = await import(pathToFileURL(resolve(path)).href);
    if (detector === undefined) throw new UserError("it has no default export");
    registerDetector(detector);
    name = detector.name;
  } catch (error) {
    throw new UserError(`cannot use the detector module ${path}: ${messageOf(error)}`);
  }
  const { detector, detectors, model } = command.opts();
  if (command.name() === "train") {
    if (detector !== undefined) throw new UserError("give either --detector or --detector-module, not both");
    command.setOptionValue("detector", name);
  } else if (command.name() === "study") command.setOptionValue("detectors", detectors ?? (model ? undefined : [name]));
  else if (model === undefined) throw new UserError(`--detector-module needs --model, a model file of ${name}`);
}

async function useBridge(command: Command, line: string, timeout?: number): Promise<void> {
  const { openBridge } = await import("../learning/detectors/bridge/bridge.js");
  const bridge = await openBridge(line, { timeout });
  const { model, twin = [], explainers } = command.opts();
  if (command.name() !== "study") {
    const { readModel } = await import("../learning/detectors/model-file.js");
    if (model !== undefined && readModel(model).description.detector !== bridge.model) {
      throw new UserError(`--model ${model} is no model of ${bridge.model}, which --bridge runs`);
    }
    command.setOptionValue("model", model ?? bridge.model);
    return;
  }
  if (!bridge.canBeStudied) throw new UserError(`a study needs ${bridge.model} to offer "twin" and "randomised"`);
  const usable = (name: string): boolean => canExplain(name, bridge.model);
  const unusable = explainers?.find((name: string) => !usable(name));
  if (unusable) throw new UserError(`${unusable} needs more of a network than the program of ${bridge.model} gives`);
  command.setOptionValue("model", [...(model ?? []), bridge.model]);
  command.setOptionValue("twin", [...twin, bridge.twin]);
  command.setOptionValue("explainers", explainers ?? [...PAPER_EXPLAINERS, ...GENERAL_EXPLAINERS].filter(usable));
}
