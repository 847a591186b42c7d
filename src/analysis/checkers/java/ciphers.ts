import type { Rule } from "../../engine/checker.js";
import { algorithmOf, concerns, isFlawed, type JavaChecker, method } from "./checker.js";
import { onlyDecrypts, spotOf } from "./spots.js";

const WEAK_CIPHER: Rule = {
  id: "weak-cipher",
  cwe: 327,
  evidence: {
    /** The algorithm or the protocol can be broken. */
    broken: 0.65,
    /** It is in ECB mode, where equal blocks give equal output. */
    mode: 0.55,
    /** The function only decrypts what another of its file encrypts. */
    decrypts: 0.3,
  },
  examples: {
    flawed: method('Cipher.getInstance("DES/CBC/PKCS5Padding");'),
    safe: method('Cipher.getInstance("AES/GCM/NoPadding");'),
  },
};

const GENERATOR = 'KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");';

const SHORT_KEY: Rule = {
  id: "short-key",
  cwe: 326,
  evidence: { constant: 0.6 },
  examples: {
    flawed: method(`${GENERATOR}\n  generator.initialize(1024);`),
    safe: method(`${GENERATOR}\n  generator.initialize(3072);`),
  },
};

export const ciphers: JavaChecker = {
  rules: [WEAK_CIPHER, SHORT_KEY],
  wants: (called) =>
    concerns(called, "weak-cipher") ||
    concerns(called, "short-key") ||
    called.rows.some(({ algorithm }) => algorithm === "cipher"),
  onUse(run, state, use) {
    const { name } = use.method;
    if (isFlawed(use, "short-key")) {
      // The longest key of DES is short too, and the cipher is the flaw.
      if (spotOf(run)?.has('"DES"')) return;
      const steps = [run.step(`\`${name}\` asks for a key that is short enough to break.`)];
      run.report({ rule: SHORT_KEY, evidence: "constant", steps });
    }
    const text = algorithmOf(state, use, "cipher");
    const { libraries } = run.world.classpath;
    const isNamed = text !== undefined && libraries.isWeak("cipher", text);
    if (!isNamed && !isFlawed(use, "weak-cipher")) return;
    const isMode = isNamed && !libraries.isWeak("cipher", `${text.split("/")[0]}/CBC`);
    const message = isMode
      ? `\`${name}\` asks for ${text}, which encrypts each block alone, so that repeats in the data show.`
      : `\`${name}\` uses ${isNamed ? `${text}, which` : "an algorithm that"} can be broken.`;
    const evidence = onlyDecrypts(run) ? "decrypts" : isMode ? "mode" : "broken";
    // A function's key generator and cipher are one choice.
    run.report({ rule: WEAK_CIPHER, evidence, steps: [run.step(message)] }, "cipher");
  },
};
