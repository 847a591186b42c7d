import { ABSOLUTE, DOTS, SLASH } from "../../taint/characters.js";
import type { FlowChecker, FlowRule } from "../../taint/checker.js";
import { IN_FOLDER, NEARLY_CONTAINED } from "../../taint/labels.js";
import { handling, INPUT } from "./evidence.js";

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
  canHarm: ({ lacks, cleared, before }) =>
    (!(lacks & DOTS) && (!(lacks & SLASH) || (cleared & IN_FOLDER) !== 0)) || (!(lacks & ABSOLUTE) && before === ""),
  evidenceOf: ({ kind, cleared, before }, harm) => {
    // A library's caller is meant to choose its files. Only a name that goes under a folder should stay there.
    if (kind === undefined || !(kind in PATH.evidence) || (kind === "library" && before === "")) return undefined;
    if (kind === "response") return kind;
    return cleared & NEARLY_CONTAINED ? "loose prefix" : harm === "probe" ? "probe" : kind;
  },
  examples: {
    flawed: handling("Files.delete(folder.resolve(v));", "Path folder"),
    safe: handling(
      "Path file = folder.resolve(v).normalize();\n  if (file.startsWith(folder)) Files.delete(file);",
      "Path folder",
    ),
  },
};

export const paths: FlowChecker = { rules: [PATH] };
