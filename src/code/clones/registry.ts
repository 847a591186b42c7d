import type { Rule } from "./rule.js";
import { joinElseIf, splitElseIf } from "./rules/branches.js";
import { disguiseConstant } from "./rules/constants.js";
import { splitDeclaration } from "./rules/declarations.js";
import { addJunk } from "./rules/junk.js";
import { doToWhile, forToWhile, whileToFor } from "./rules/loops.js";
import { expandAssignment, expandUpdate, mirrorComparison } from "./rules/operators.js";
import { deletePrint } from "./rules/prints.js";
import { rename } from "./rules/rename.js";
import { swapStatements } from "./rules/reorder.js";
import { switchToIf } from "./rules/switch.js";

/** In the order of Table 3 in "Interpreters for GNN-Based Vulnerability Detection: Are We There Yet?". */
export const RULES: readonly Rule[] = [
  rename,
  forToWhile,
  whileToFor,
  doToWhile,
  joinElseIf,
  splitElseIf,
  switchToIf,
  mirrorComparison,
  expandUpdate,
  expandAssignment,
  disguiseConstant,
  splitDeclaration,
  addJunk,
  swapStatements,
  deletePrint,
];
