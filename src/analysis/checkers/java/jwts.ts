import type { Rule } from "../../engine/checker.js";
import { concerns, isFlawed, isLeftUnsafe, type JavaChecker, method } from "./checker.js";
import { anyOf } from "./names.js";
import { spotOf } from "./spots.js";

const UNVERIFIED: Rule = {
  id: "unverified-jwt",
  cwe: 347,
  evidence: {
    /** The call accepts a token with no signature, or does not check the one that it has. */
    accepted: 0.65,
    /** The file also verifies tokens, so this may only be a look at one, as for its key's id. */
    "verified elsewhere": 0.3,
  },
  examples: {
    flawed: method("Jwts.parser().setSigningKey(key).parse(token);", "byte[] key, String token"),
    safe: method("Jwts.parser().setSigningKey(key).parseClaimsJws(token);", "byte[] key, String token"),
  },
};

const VERIFIES = anyOf("verify|verifier|parse claims jws|parse signed claims|set verification key");
const HAS_KEY = anyOf("signing key");

export const jwts: JavaChecker = {
  rules: [UNVERIFIED],
  wants: (called) => concerns(called, "unverified-jwt"),
  onUse(run, state, use) {
    const spot =
      isFlawed(use, "unverified-jwt") || isLeftUnsafe(state, use, "unverified-jwt") ? spotOf(run) : undefined;
    if (!spot) return;
    // A parser that is given a key is meant to verify.
    const isLook =
      !HAS_KEY.test(spot.words(spot.statement)) && VERIFIES.test(spot.words({ first: 0, last: spot.tokens.length }));
    const steps = [run.step(`\`${use.method.name}\` accepts a token that no one has signed.`)];
    run.report({ rule: UNVERIFIED, evidence: isLook ? "verified elsewhere" : "accepted", steps });
  },
};
