import type { Checker, Hooks, Rule } from "../engine/checker.js";
import type { Run } from "../engine/run.js";

const EVIDENCE = {
  /** The user's own library file says that it is weak. */
  listed: 0.8,
  /** Protocols and file formats that demand these account for most uses, so the call alone is weak evidence. */
  called: 0.3,
};

const RULES: Readonly<Record<string, Rule>> = {
  "weak-cipher": {
    id: "weak-cipher",
    cwe: 327,
    evidence: EVIDENCE,
    examples: {
      flawed: "const void *f(void) { return EVP_rc4(); }",
      safe: "const void *f(void) { return EVP_aes_256_gcm(); }",
    },
  },
  "weak-hash": {
    id: "weak-hash",
    cwe: 328,
    evidence: EVIDENCE,
    examples: {
      flawed: "const void *f(void) { return EVP_md5(); }",
      safe: "const void *f(void) { return EVP_sha256(); }",
    },
  },
};

function start(run: Run): Hooks {
  return {
    on: {
      flaw(state, { detail = "", subject }) {
        const harm = (): string => `${subject()} uses a broken ${detail === "weak-hash" ? "hash" : "cipher or mode"}.`;
        const evidence = run.world.library.ownRowOf(subject()) ? "listed" : "called";
        if (detail in RULES) run.report(state, { rule: RULES[detail], evidence, causes: [], harm });
      },
    },
  };
}

export const weakAlgorithms: Checker = { rules: Object.values(RULES), start };
