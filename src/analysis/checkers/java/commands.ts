import type { Step } from "../../hazard.js";
import type { FlowChecker, FlowRule } from "../../taint/checker.js";
import { type Label, stepsOf } from "../../taint/labels.js";
import type { Run } from "../../taint/run.js";
import { NEXT_ELEMENT, openQuoteOf } from "../../taint/texts.js";
import { addsOnlyWords, isArgument, mayRunOption, OPERATORS } from "./command-words.js";
import { handling, INPUT, mayHold } from "./evidence.js";
import { isForOutsiders } from "./outsiders.js";
import { spotAt } from "./spots.js";

/** What a shell still heeds between each kind of quotes. */
const BREAKS_QUOTES: Readonly<Record<string, string>> = { "'": "'", '"': '"$`' };

const COMMAND: FlowRule = {
  id: "command-injection",
  cwe: 78,
  harms: ["command"],
  does: "runs it as part of a command",
  evidence: {
    ...INPUT,
    archive: 0.7,
    /** It is a separate argument of a fixed program, with no `--` before it. */
    argument: 0.3,
    /** A public method that is there for other projects adds its parameter to a command that it has begun. */
    parameter: 0.55,
  },
  canHarm: (label) =>
    mayHold(label, label.before === "" ? "a" : (BREAKS_QUOTES[openQuoteOf(label.before) ?? ""] ?? ` ${OPERATORS}`)) &&
    !(isArgument(label.before) && label.before.includes(`--${NEXT_ELEMENT}`)),
  evidenceOf: (label, _, run) => {
    const { kind, before } = label;
    const isInert = (isArgument(before) && !mayRunOption(label)) || addsOnlyWords(label);
    if (kind === "parameter") return !isInert && /\w/.test(before) && isForOutsiders(run) ? kind : undefined;
    return isInert && kind !== undefined && kind in COMMAND.evidence ? "argument" : kind;
  },
  examples: {
    flawed: handling(`new ProcessBuilder("sh", "-c", "host " + v).start();`),
    safe: handling(`new ProcessBuilder("/usr/bin/host", "--", v).start();`),
  },
};

const CODE: FlowRule = {
  id: "code-injection",
  cwe: 94,
  harms: ["code"],
  does: "evaluates it, or loads what it names",
  evidence: INPUT,
  isOnePerSource: true,
  // A JNDI name that starts with `java:` is looked up in the program itself.
  canHarm: (label) => mayHold(label, "({:?;'\"`") && !label.before.startsWith("java:"),
  // A constraint's message is plain text but for what stands in braces.
  evidenceOf: (label, _, __, sink) =>
    sink.message.includes("buildConstraintViolationWithTemplate") && !mayHold(label, "{") ? undefined : label.kind,
  examples: {
    flawed: handling("engine.eval(v);", "ScriptEngine engine"),
    safe: handling(`if (Set.of("total()", "mean()").contains(v)) engine.eval(v);`, "ScriptEngine engine"),
  },
};

const FINDS_METHOD = /\.(get|find)\w*(Method|Virtual|Special)/;
const LOADS_CLASS = /\.(forName|loadClass|findClass|getClass|resolveClassName)`/;
const USES: readonly string[] = ["newInstance", "instantiateClass", "invoke", "getBean", "createBean", "readValue"];

/** Some function on its way makes an object, or calls a method, by reflection. */
function isPutToUse({ trail }: Label, { world }: Run, sink: Step): boolean {
  return [sink, ...stepsOf(trail)].some(({ path, line }) => {
    const spot = spotAt(world.classpath, path, { line, column: 0 });
    return USES.some((name) => spot?.has(name));
  });
}

const REFLECTION: FlowRule = {
  id: "unsafe-reflection",
  cwe: 470,
  harms: ["reflection"],
  does: "loads the class, or finds the method, that it names",
  evidence: {
    ...INPUT,
    /** A fixed start limits it to one package, or to methods such as getters. */
    prefixed: 0.3,
    /** Another class finds a method by it, as a router does. */
    method: 0.35,
    /** The class is loaded, but no function on the way makes an object or calls a method by reflection. */
    loaded: 0.35,
  },
  isOnePerSource: true,
  canHarm: (label) => mayHold(label, "a"),
  evidenceOf: (label, _, run, sink) => {
    const { kind, before } = label;
    if (kind === undefined || !(kind in INPUT)) return kind;
    if (before !== "") return "prefixed";
    if (FINDS_METHOD.test(sink.message) && sink.path !== run.subject.path) return "method";
    return LOADS_CLASS.test(sink.message) && !isPutToUse(label, run, sink) ? "loaded" : kind;
  },
  examples: {
    flawed: handling("Class.forName(v).getConstructor().newInstance();"),
    safe: handling(
      `Class.forName(Map.of("csv", "report.Csv", "pdf", "report.Pdf").get(v)).getConstructor().newInstance();`,
    ),
  },
};

const REGEX: FlowRule = {
  id: "regex-injection",
  cwe: 1333,
  harms: ["regex"],
  does: "uses it as a regular expression",
  evidence: {
    // None of those that have been read was a flaw: a search mostly offers patterns on purpose.
    remote: 0.45,
    local: 0.3,
    library: 0.3,
    /** Another class compiles it, which mostly offers patterns on purpose. */
    distant: 0.35,
  },
  isOnePerSource: true,
  canHarm: (label) => mayHold(label, "(*{"),
  evidenceOf: ({ kind }, _, { subject }, sink) => (kind === "remote" && sink.path !== subject.path ? "distant" : kind),
  examples: { flawed: handling("Pattern.compile(v);"), safe: handling("Pattern.compile(Pattern.quote(v));") },
};

const FORMAT: FlowRule = {
  id: "format-string",
  cwe: 134,
  harms: ["format"],
  does: "uses it as a format",
  // In Java a bad format can only throw, or pad without end.
  evidence: { remote: 0.4, local: 0.3 },
  canHarm: (label) => mayHold(label, "%"),
  examples: { flawed: handling("String.format(v, 1);"), safe: handling(`String.format("%s", v);`) },
};

export const commands: FlowChecker = { rules: [COMMAND, CODE, REFLECTION, REGEX, FORMAT] };
