import { UserError } from "../../base/errors.js";

export const MAX_FILE_BYTES = 32 * 1024 * 1024;
export const MAX_FUNCTION_TOKENS = 1_000_000;
/** Of all the tables of data in one file. */
export const MAX_TABLE_TOKENS = MAX_FUNCTION_TOKENS;
/** Levels of the grammar's tree. Later passes recurse over it, so this is what keeps them within the stack. */
export const MAX_SYNTAX_DEPTH = 500;
/** Generated code has long chains, of operators, calls or `else if` arms, and their links take less stack. */
export const CHAIN_LINKS_PER_LEVEL = 3;
/** Levels of `#if`, and of classes and namespaces. */
export const MAX_SCOPE_DEPTH = 200;

export class LimitError extends UserError {}

export function checkDepth(depth: number, limit: number): void {
  if (depth > limit) throw new LimitError(`nested more than ${limit} levels deep`);
}
