import type { Rule } from "../../engine/checker.js";
import { ABSOLUTE, CLIMBING, SLASH } from "../../taint/characters.js";
import type { FlowChecker, FlowRule } from "../../taint/checker.js";
import { IN_FOLDER, NEARLY_CONTAINED } from "../../taint/labels.js";
import { UNSEEN_PATH } from "../../taint/texts.js";
import { method } from "./checker.js";
import { handling, INPUT } from "./evidence.js";

/** In lines: from a test to the `throw` that it guards. */
const NEAR = 3;

const PATH: FlowRule = {
  id: "path-traversal",
  cwe: 22,
  harms: ["path", "probe"],
  does: "uses it in a file's path",
  evidence: {
    ...INPUT,
    archive: 0.85,
    /** The call only asks about the file. */
    probe: 0.52,
    /** The path is tested against a folder's name with no separator after it, which `/srv/docs-old` also passes. */
    "loose prefix": 0.51,
  },
  isOnePerSource: true,
  // A callee's loose test is a finding of its own.
  canHarm: ({ kind, lacks, cleared, before }) =>
    (kind !== undefined || !(cleared & NEARLY_CONTAINED)) &&
    !before.includes("?") &&
    (((lacks & CLIMBING) !== CLIMBING && (!(lacks & SLASH) || (cleared & IN_FOLDER) !== 0)) ||
      (!(lacks & ABSOLUTE) && before === "")),
  evidenceOf: ({ kind, cleared, before }, harm) => {
    // A library's caller is meant to choose its files. Only a name that goes under a folder should stay there.
    if (kind === undefined || !(kind in PATH.evidence) || (kind === "library" && before === "")) return undefined;
    if (kind === "response") return kind;
    if (cleared & NEARLY_CONTAINED) return harm === "probe" ? undefined : "loose prefix";
    return harm === "probe" ? "probe" : kind;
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
  cwe: 22,
  evidence: { canonical: 0.5 },
  examples: {
    flawed: method(`${TEST})) throw new IOException();`, "File folder, File file"),
    safe: method(`${TEST} + File.separator)) throw new IOException();`, "File folder, File file"),
  },
};

export const paths: FlowChecker = {
  rules: [PATH, LOOSE_TEST],
  wants: ({ name }) => name === "File.getCanonicalPath",
  onUse(run, _, { method: { name }, given: [path, folder] }) {
    if (name !== "String.startsWith" || path.text !== UNSEEN_PATH || folder.text !== UNSEEN_PATH) return;
    const { blocks, returns } = run.subject.procedure;
    const { line } = run.at.site;
    const throws = blocks.some(
      ({ exit: { op, site } }) => op === "throw" && site.line >= line && site.line <= line + NEAR,
    );
    // A test that guards nothing only shortens a name.
    if (!throws && returns?.bits !== 1) return;
    const step = run.step(
      "The folder's name has no separator after it, so a folder beside it whose name starts alike passes too.",
    );
    run.report({ rule: LOOSE_TEST, evidence: "canonical", steps: [step] });
  },
  // Where input passes the test and goes on to a file, that flow is the finding.
  sift: (hazards) =>
    hazards.some(({ evidence }) => evidence === "loose prefix")
      ? hazards.filter(({ rule }) => rule !== LOOSE_TEST.id)
      : hazards,
};
