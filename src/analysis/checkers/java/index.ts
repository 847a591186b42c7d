import type { Hazard } from "../../hazard.js";
import type { JavaDefinition } from "../../ir/java/definitions.js";
import type { JavaClasspath } from "../../project/java/classpath.js";
import type { JavaChecker } from "./checker.js";
import { ciphers } from "./ciphers.js";
import { commands } from "./commands.js";
import { cookies } from "./cookies.js";
import { cors } from "./cors.js";
import { credentials } from "./credentials.js";
import { csrf } from "./csrf.js";
import { hashes } from "./hashes.js";
import { jwts } from "./jwts.js";
import { parsers } from "./parsers.js";
import { paths } from "./paths.js";
import { queries } from "./queries.js";
import { randoms } from "./randoms.js";
import { tls } from "./tls.js";
import { VALUE_RULES } from "./values.js";
import { web } from "./web.js";

export const JAVA_CHECKERS: readonly JavaChecker[] = [
  queries,
  commands,
  paths,
  web,
  parsers,
  credentials,
  randoms,
  hashes,
  ciphers,
  tls,
  jwts,
  csrf,
  cors,
  cookies,
  // The path engine finds these.
  { rules: VALUE_RULES },
];

/** In lines. A call may be this far from its last argument. */
const NEAR = 3;

/** What shows in how a function is written, but for what running it has `found`. */
export function inspect(
  definition: JavaDefinition,
  classpath: JavaClasspath,
  found: readonly Hazard[],
  checkers: readonly JavaChecker[],
): Hazard[] {
  const hazards: Hazard[] = [];
  for (const checker of checkers) if (checker.inspect) hazards.push(...checker.inspect(definition, classpath));
  return hazards.filter(
    ({ rule, line, score }) =>
      !found.some((other) => other.rule === rule && Math.abs(other.line - line) <= NEAR && other.score >= score),
  );
}
