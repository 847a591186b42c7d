/** Calls that are a flaw in themselves. */
import type { Rule } from "../../engine/checker.js";
import type { FlowChecker } from "../../taint/checker.js";
import { textOf, whole } from "../../taint/memory.js";
import { isUnsafeFor } from "../../taint/run.js";
import { isConstant } from "../../taint/texts.js";
import { handling } from "./evidence.js";

function rule(id: string, cwe: number, flawed: string, safe: string): Rule {
  return { id, cwe, evidence: { called: 0.6 }, examples: { flawed: handling(flawed), safe: handling(safe) } };
}

const COOKIE = 'Cookie cookie = new Cookie("theme", "dark");';
const RULES: readonly Rule[] = [
  rule("weak-cipher", 327, 'Cipher.getInstance("DES");', 'Cipher.getInstance("AES/GCM/NoPadding");'),
  rule("weak-hash", 328, 'MessageDigest.getInstance("MD5");', 'MessageDigest.getInstance("SHA-256");'),
  rule(
    "open-cookie",
    614,
    `${COOKIE} response.addCookie(cookie);`,
    `${COOKIE} cookie.setSecure(true); response.addCookie(cookie);`,
  ),
];

export const settings: FlowChecker = {
  rules: RULES,
  wants: ({ rows }) => rows.some(({ flaw, algorithm, needsSecured }) => flaw ?? algorithm ?? needsSecured),
  onUse(run, state, { method, rows, given, rest }) {
    const report = (id: string, message: string): void => {
      const found = RULES.find((each) => each.id === id);
      if (found) run.report({ rule: found, evidence: "called", steps: [run.step(`\`${method.name}\` ${message}.`)] });
    };
    for (const { flaw, algorithm, needsSecured } of rows) {
      const name = algorithm && rest[0] && textOf(state, rest[0]);
      if (algorithm && isConstant(name) && run.world.classpath.libraries.isWeak(algorithm, name))
        report(`weak-${algorithm}`, `asks for ${name}, which is broken`);
      if (flaw) report(flaw, "is unsafe");
      const labels = method.placesOf(needsSecured?.of, given.length).flatMap((place) => whole(state, given[place]));
      if (
        needsSecured &&
        labels.some((label) => isUnsafeFor(label, needsSecured.flaw) && !label.origin.within(state.secured))
      )
        report(needsSecured.flaw, "is given it with unsafe settings");
    }
  },
};
