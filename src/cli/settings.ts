import type { Command } from "commander";
import { DETECTOR_NAMES, detectorNamed } from "../learning/detectors/registry.js";
import type { Setting, Settings, SettingValue } from "../learning/detectors/settings.js";
import { readSettings } from "../learning/training/settings-file.js";

/** Besides `config`, one key for each setting given as an option. */
export interface SettingFlags {
  readonly config?: string;
}

/** Gives a command one option for each setting of any detector. The detector itself checks the values. */
export async function addSettingOptions(command: Command): Promise<void> {
  const uses = new Map<string, [string, Setting][]>();
  for (const { name, settings } of await Promise.all(DETECTOR_NAMES.map(detectorNamed))) {
    for (const [key, setting] of Object.entries(settings)) uses.set(key, [...(uses.get(key) ?? []), [name, setting]]);
  }
  command.optionsGroup("Settings:");
  for (const [key, detectors] of uses) {
    const [[, { help, fallback }]] = detectors;
    const defaults = detectors.map(([name, setting]) => `${name} ${setting.fallback}`).join(", ");
    const option = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const value = typeof fallback === "boolean" ? "[true|false]" : "<value>";
    command.option(`--${option} ${value}`, `${help} (${defaults})`, parseValue);
  }
}

function parseValue(text: string): SettingValue {
  if (text === "true" || text === "false") return text === "true";
  return text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text;
}

export async function settingsFrom({ config, ...options }: SettingFlags): Promise<Settings> {
  return { ...(config === undefined ? {} : await readSettings(config)), ...options };
}
