import { InvalidArgumentError, Option } from "commander";
import { suggestion } from "../base/spelling.js";
import { RULE_SETTINGS } from "../scan/files/rule-names.js";
import type { Override } from "../scan/types.js";

function parseRule(text: string, earlier: Override[] = []): Override[] {
  const [, names, word, glob] = /^([^=]+)=([^:]*)(?::(.+))?$/.exec(text) ?? [];
  if (!names) throw new InvalidArgumentError("Expected RULE=SETTING or RULE=SETTING:GLOB, such as memory-leak=off.");
  const setting = RULE_SETTINGS.find((each) => each === word.trim().toLowerCase());
  if (!setting)
    throw new InvalidArgumentError(
      `A setting is one of ${RULE_SETTINGS.join(", ")}${suggestion(word, RULE_SETTINGS) || "."}`,
    );
  const rules = Object.fromEntries(names.split(",").map((name) => [name, setting]));
  return [...earlier, glob ? { paths: [glob], rules } : { rules }];
}

export function ruleOption(): Option {
  const help = `set rules, CWEs or all to ${RULE_SETTINGS.join(", ")}; may be repeated`;
  return new Option("--rule <name=setting[:glob]>", help).argParser(parseRule);
}
