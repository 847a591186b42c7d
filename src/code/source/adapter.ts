import type { LoweringRules } from "./lowering.js";
import type { Rendering } from "./rendering.js";
import type { FunctionSite } from "./site.js";
import type { Language } from "./syntax.js";
import type { TokenRun } from "./tokens/run.js";

/** All that the front end knows about one family of languages. */
export interface Adapter extends LoweringRules {
  findFunctions(run: TokenRun, language: Language): FunctionSite[];
  /** Edits the grammar's view of the code from `body` on into one block that it can parse. */
  repair(rendering: Rendering, body: number, language: Language): void;
}
