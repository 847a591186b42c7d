import type { Adapter } from "../adapter.js";
import { lowerExpression } from "./expressions.js";
import { findFunctions } from "./functions.js";
import { repair } from "./repairs.js";
import { lowerStatement } from "./statements.js";

/** C and C++, whose grammars share their node names. */
export const cAdapter: Adapter = { findFunctions, repair, statement: lowerStatement, expression: lowerExpression };
