import type { Adapter } from "../adapter.js";
import { lowerExpression } from "./expressions.js";
import { findFunctions } from "./functions.js";
import { repair } from "./repairs.js";
import { lowerStatement } from "./statements.js";

export const javaAdapter: Adapter = { findFunctions, repair, statement: lowerStatement, expression: lowerExpression };
