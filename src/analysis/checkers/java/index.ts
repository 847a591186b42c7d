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
