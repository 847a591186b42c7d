/** A weak hash is reported where it is chosen, and weighed by what the names there and at the callers say it is for. */
import type { Rule } from "../../engine/checker.js";
import type { JavaClasspath } from "../../project/java/classpath.js";
import { algorithmOf, concerns, isFlawed, type JavaChecker, method } from "./checker.js";
import { anyOf, PASSWORD, wordsOf } from "./names.js";
import { callsOf, type Spot, spotOf, spotsIn } from "./spots.js";

const WEAK_HASH: Rule = {
  id: "weak-hash",
  cwe: 328,
  evidence: {
    /** It hashes a password. */
    password: 0.7,
    /** It hashes a secret, or makes a token. */
    secret: 0.5,
    /** It signs a message, mostly as another party's API prescribes. */
    signature: 0.4,
    /** Nothing says what it is for: the method is not public, and has no caller. */
    unexplained: 0.5,
    /** A protocol, such as HTTP's digest authentication, or a service that it is posted to prescribes it. */
    protocol: 0.3,
    /** It is one of a table of encoders, which is kept to read old passwords. */
    legacy: 0.25,
    /** No use in sight is for security. */
    general: 0.25,
    /** It makes a checksum, a cache's key or an id. */
    checksum: 0.1,
  },
  examples: {
    flawed: method('MessageDigest.getInstance("MD5").digest(password.getBytes());', "String password"),
    safe: method(
      'SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(new PBEKeySpec(password, salt, 600_000, 256));',
      "char[] password, byte[] salt",
    ),
  },
};

/** The first that the words show counts. */
const PURPOSES: readonly (readonly [evidence: string, words: RegExp])[] = [
  [
    "protocol",
    anyOf(
      "digest auth\\w*|cnonce|realm|ha [12]|web ?socket|ntlm|sasl|scram|scramble|cram|kerberos|krb|htpasswd|pwned|ldap",
    ),
  ],
  ["password", anyOf(PASSWORD)],
  ["checksum", anyOf("check ?sum|e ?tag|cache|uuid|fingerprint|thumbprint|gravatar|token key|key generator")],
  ["signature", anyOf("signature|sign")],
  ["secret", anyOf("secret|(?:access|auth|session|reset|login|new|create|gen|generate|make) token")],
];
const NAMES =
  /^(get|build|make|create|generate|compute) (id|(\w+ )*(cache|pool|lock|source|connection|client) (key|id))$/;
/** How many helpers may lie between a hash and the code that says what it is for. */
const FARTHEST_USE = 2;
/** In tokens. */
const LONGEST_HELPER = 200;

interface Purpose {
  readonly evidence: string;
  readonly caller?: Spot;
}

function purposeIn(words: string): string | undefined {
  return PURPOSES.find(([, pattern]) => pattern.test(words))?.[0];
}

/** Its function is named for an id or a lookup's key. A password may be one of the things that go into that. */
function makesName({ definition: { name } }: Spot): boolean {
  return NAMES.test(wordsOf(name));
}

function titleOf({ definition: { name, owners } }: Spot): string {
  return `${wordsOf(name)}, ${wordsOf(owners.at(-1) ?? "")}`;
}

function callersOf({ definition }: Spot, classpath: JavaClasspath): Spot[] {
  const calls = definition.method ? callsOf(classpath, definition.name, definition.owner.syntax.name) : [];
  return calls.filter((call) => call.definition !== definition);
}

function usesOf(spot: Spot, classpath: JavaClasspath, distance: number): Purpose[] {
  return callersOf(spot, classpath).flatMap((caller) => {
    const words = `${caller.words(caller.statement)}, ${wordsOf(caller.definition.name)}`;
    const evidence = makesName(caller) ? "checksum" : purposeIn(words);
    if (evidence) return { evidence, caller };
    const isHelper = caller.definition.size <= LONGEST_HELPER && caller.definition.name !== spot.definition.name;
    return isHelper && distance < FARTHEST_USE ? usesOf(caller, classpath, distance + 1) : [];
  });
}

/** The hash goes into the fields of a request that the function then posts, so its receiver has chosen it. */
function isSentOn(spot: Spot): boolean {
  const { tokens, statement, definition } = spot;
  if (!/^(put|add)$/.test(tokens.text(statement.first + 2))) return false;
  const fields = tokens.text(statement.first);
  return spotsIn(definition, new Set([fields])).some(({ at, statement: later }) => {
    const words = spot.words(later);
    return at > statement.last && /\b(post|exchange)\b/.test(words) && /\b(url|uri|http|rest)\b/.test(words);
  });
}

/** An object that hashes is fed further on in its function. A call that hashes at once has its data beside it. */
function purposeOf(spot: Spot, classpath: JavaClasspath, isAtOnce: boolean): Purpose {
  if (/\bput\b.*password encoder/.test(spot.words(spot.statement))) return { evidence: "legacy" };
  if (makesName(spot)) return { evidence: "checksum" };
  const own = purposeIn(`${spot.words(isAtOnce ? spot.statement : undefined)}, ${titleOf(spot)}`);
  if (own) return { evidence: own !== "checksum" && isSentOn(spot) ? "protocol" : own };
  const weight = ({ evidence }: Purpose): number => WEAK_HASH.evidence[evidence];
  const uses = spot.definition.size <= 2 * LONGEST_HELPER ? usesOf(spot, classpath, 1) : [];
  const [use] = uses.sort((a, b) => weight(b) - weight(a));
  if (use) return use;
  const isAlone = spot.definition.method?.has("public") === false && callersOf(spot, classpath).length === 0;
  return { evidence: isAlone ? "unexplained" : "general" };
}

export const hashes: JavaChecker = {
  rules: [WEAK_HASH],
  wants: (called) =>
    concerns(called, "weak-hash") ||
    called.rows.some(
      ({ algorithm, sinks, through }) => algorithm === "hash" || (sinks?.digest !== undefined && !through),
    ),
  onUse(run, state, use) {
    const { classpath } = run.world;
    const isAtOnce = use.rows.some(({ sinks, through }) => sinks?.digest !== undefined && !through);
    const text = algorithmOf(state, use, "hash");
    const isNamed = text !== undefined && classpath.libraries.isWeak("hash", text);
    const spot = isAtOnce || isNamed || isFlawed(use, "weak-hash") ? spotOf(run) : undefined;
    if (!spot) return;
    const { evidence, caller } = purposeOf(spot, classpath, isAtOnce);
    const uses = caller ? [caller.step(`\`${caller.definition.name}\` uses the hash for a ${evidence}.`)] : [];
    const what = evidence === "password" ? "is too weak to protect a password" : "is a broken hash";
    const harm = run.step(`\`${use.method.name}\` ${isNamed ? `asks for ${text}, which ` : ""}${what}.`);
    run.report({ rule: WEAK_HASH, evidence, steps: [...(evidence === "protocol" ? [] : uses), harm] }, "hash");
  },
};
