import type { Rule } from "../../engine/checker.js";
import type { Step } from "../../hazard.js";
import { ABSOLUTE, BACKWARD_DOTS, CLIMBING, SLASH } from "../../taint/characters.js";
import type { FlowChecker, FlowRule } from "../../taint/checker.js";
import { BY_SLASHES, IN_FOLDER, type Label, NEARLY_CONTAINED, ROUTED } from "../../taint/labels.js";
import { whole } from "../../taint/memory.js";
import { PART } from "../../taint/places.js";
import type { Run } from "../../taint/run.js";
import { UNSEEN_PATH } from "../../taint/texts.js";
import { method } from "./checker.js";
import { handling, INPUT } from "./evidence.js";
import { isConfigured } from "./origins.js";
import { spotAt, spotOf } from "./spots.js";
import { mayBeWholePath, wholePaths } from "./whole-paths.js";

/** In lines: from a test to the `throw` that it guards. */
const NEAR = 3;

function leavesBySlashes({ lacks, cleared, before }: Label): boolean {
  const climbs = (lacks & CLIMBING) !== CLIMBING && (!(lacks & SLASH) || (cleared & IN_FOLDER) !== 0);
  return climbs || (!(lacks & ABSOLUTE) && before === "");
}

function leavesByBackslashes({ lacks, cleared }: Label): boolean {
  return (cleared & BY_SLASHES) !== 0 && !(lacks & BACKWARD_DOTS);
}

/** It is the file that the request's own address names, which the container would serve too. */
function isRequestedFile({ origin: { step, parent }, before }: Label): boolean {
  return before === "" && step.startsWith(`${PART}getRealPath `) && parent?.step === `${PART}getServletPath `;
}

/** A link that leads outside does no harm while nothing is written through it. */
function isUnfollowedLink({ world }: Run, { message, path, line }: Step): boolean {
  const spot = message.includes("createSymbolicLink") ? spotAt(world.classpath, path, { line, column: 0 }) : undefined;
  const uses = (...names: string[]): boolean => names.some((name) => spot?.has(name));
  return uses("getCanonicalPath", "getCanonicalFile", "toRealPath") && uses("isSymbolicLink");
}

const PATH: FlowRule = {
  id: "path-traversal",
  cwe: 22,
  harms: ["path", "probe"],
  does: "uses it in a file's path",
  evidence: {
    ...INPUT,
    archive: 0.85,
    listing: 0.6,
    /** The call only asks about the file. */
    probe: 0.52,
    /** The path is tested against a folder's name with no separator after it, which `/srv/docs-old` also passes. */
    "loose prefix": 0.51,
    /** Its `../` is gone, but on Windows `..\` climbs too. */
    backslash: 0.55,
    /** It is a link's target, in an extractor that follows links to test each entry's path and refuses to write to one. */
    link: 0.3,
    /** It is a part of the request's path, in which the server resolves or refuses `..` and an encoded slash. */
    route: 0.35,
    /** A library's caller has given it to a setter, as a program configures an object. */
    setting: 0.35,
  },
  isOnePerSource: true,
  // A callee's loose test is a finding of its own.
  canHarm: (label) =>
    (label.kind !== undefined || !(label.cleared & NEARLY_CONTAINED)) &&
    !label.before.includes("?") &&
    (leavesBySlashes(label) || leavesByBackslashes(label)),
  evidenceOf: (label, harm, run, sink) => {
    const { kind, cleared, before } = label;
    // A library's caller is meant to choose its files. Only a name that goes under a folder should stay there.
    if (kind === undefined || !(kind in PATH.evidence) || (kind === "library" && before === "")) return undefined;
    if (kind === "response") return kind;
    if (isConfigured(label, run.subject.name)) return "setting";
    // As the name of a file, and not of its folder, a whole path still picks any file below, and on Windows may climb.
    if (cleared & ROUTED && (!(cleared & BY_SLASHES) || cleared & IN_FOLDER)) return "route";
    if (cleared & ROUTED && isRequestedFile(label)) return "route";
    // A name in the program's own jars is its own choice.
    if (kind === "archive" && /\.getResource(AsStream)?`/.test(sink.message)) return undefined;
    // A server gains nothing by naming its own files.
    if (kind === "listing" && (before === "" || harm === "probe" || /FTP|Sftp/.test(sink.message))) return undefined;
    if (kind === "archive" && before === "" && isUnfollowedLink(run, sink)) return "link";
    if (cleared & NEARLY_CONTAINED) return harm === "probe" ? undefined : "loose prefix";
    return harm === "probe" ? "probe" : leavesBySlashes(label) ? kind : "backslash";
  },
  examples: {
    flawed: handling("Files.delete(folder.resolve(v));", "Path folder"),
    safe: handling(
      "Path file = folder.resolve(v).normalize();\n  if (file.startsWith(folder)) Files.delete(file);",
      "Path folder",
    ),
  },
};

const TEST = "if (!file.getCanonicalPath().startsWith(folder.getCanonicalPath()";

const LOOSE_TEST: Rule = {
  id: "loose-folder-test",
  cwe: 23,
  evidence: { canonical: 0.5 },
  examples: {
    flawed: method(`${TEST})) throw new IOException();`, "File folder, File file"),
    safe: method(`${TEST} + File.separator)) throw new IOException();`, "File folder, File file"),
  },
};

export const paths: FlowChecker = {
  rules: [PATH, LOOSE_TEST],
  wants: ({ name }) => name === "File.getCanonicalPath" || name === "File.getAbsolutePath",
  onUse(run, _, { method: { name }, given: [path, folder] }) {
    if (name !== "String.startsWith" || path.text !== UNSEEN_PATH || folder.text !== UNSEEN_PATH) return;
    const { blocks, returns } = run.subject.procedure;
    const { line } = run.at.site;
    const throws = blocks.some(
      ({ exit: { op, site } }) => op === "throw" && site.line >= line && site.line <= line + NEAR,
    );
    // A test that guards nothing only shortens a name, and one of a merely absolute path mostly sorts files.
    if (!throws && (returns?.bits !== 1 || spotOf(run)?.has("getAbsolutePath"))) return;
    const step = run.step(
      "The folder's name has no separator after it, so a folder beside it whose name starts alike passes too.",
    );
    run.report({ rule: LOOSE_TEST, evidence: "canonical", steps: [step] });
  },
  onReturn(run, state, value) {
    const labels = whole(state, value).filter(({ kind }) => kind === "library");
    const type = labels.length > 0 ? spotOf(run)?.definition.method?.returns.name : undefined;
    if (type === "java.io.File" || type === "java.nio.file.Path")
      run.sink(state, "probe", { places: [], labels }, `\`${run.subject.name}\` returns it, and its caller`);
  },
  watcher: wholePaths,
  sift(all, run) {
    const hazards = all.filter((hazard) => hazard.rule !== PATH.id || !mayBeWholePath(hazard, run));
    // Where input passes the test and goes on to a file, that flow is the finding.
    const isPassed = hazards.some(({ evidence }) => evidence === "loose prefix");
    return isPassed ? hazards.filter(({ rule }) => rule !== LOOSE_TEST.id) : hazards;
  },
};
