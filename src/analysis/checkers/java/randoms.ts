/** A predictable number is reported once: where it first becomes something that must not be guessed. */
import type { FlowRule } from "../../taint/checker.js";
import { type Label, stepsOf } from "../../taint/labels.js";
import { whole } from "../../taint/memory.js";
import type { Run } from "../../taint/run.js";
import type { State } from "../../taint/state.js";
import type { Value } from "../../taint/values.js";
import type { JavaChecker } from "./checker.js";
import { handling } from "./evidence.js";
import { anyOf, KEY, naming, PASSWORD, wordsOf } from "./names.js";

const WEAK_RANDOM: FlowRule = {
  id: "weak-random",
  cwe: 330,
  harms: ["token", "secret", "iv"],
  does: "relies on its being unpredictable",
  evidence: {
    /** It becomes a key or a password, a cookie's value, or part of a session. */
    random: 0.65,
    /** It is named as a token, a key, a password or a code that proves something. */
    named: 0.6,
    /** It becomes a salt, an IV or a nonce, which is public and must mainly not repeat. */
    salt: 0.5,
    /** It becomes a CAPTCHA's answer. */
    captcha: 0.3,
  },
  isOnePerSource: true,
  canHarm: ({ kind }) => kind === undefined || kind === "random",
  evidenceOf: (label, harm, run) =>
    hasBeenNamed(label) ? undefined : harm === "iv" ? "salt" : CAPTCHA.test(settingOf(run)) ? "captcha" : "random",
  examples: {
    flawed: handling('response.addCookie(new Cookie("id", "" + new Random().nextLong()));'),
    safe: handling('response.addCookie(new Cookie("id", "" + new SecureRandom().nextLong()));'),
  },
};

const PROOFS =
  "verify|verification|auth|authorization|sms|activation|confirm|confirmation|reset|recovery|security|access";
const isSecret = naming(`${PASSWORD}|${KEY}|secret|token|otp|pin|session ?(?:id|key)|(?:${PROOFS}) (?:code|key)`);
const isSalt = naming("salt|nonce|iv");
const isCode = naming("code");
const CAPTCHA = anyOf("[ck]aptcha|image|img|graphics");
const PROVES = anyOf(`${PROOFS}|e?mail|phone|mobile`);

function settingOf({ subject: { name, owners, procedure } }: Run): string {
  return [name, ...owners, ...procedure.registers.flatMap((each) => each.name ?? [])].map(wordsOf).join(", ");
}

/** Its earlier steps quote each name that it has had. */
function hasBeenNamed({ trail }: Label): boolean {
  return stepsOf(trail)
    .slice(1)
    .some(({ message }) => {
      const name = /(?:into|from) `([\w$]+)`/.exec(message)?.[1];
      return name !== undefined && (isSecret(name) || isSalt(name));
    });
}

function judge(run: Run, state: State, name: string, value: Value, message: string): void {
  for (const label of whole(state, value)) {
    if (label.kind !== "random" || hasBeenNamed(label)) continue;
    const isProof = isSecret(name) || (isCode(name) && PROVES.test(settingOf(run)));
    if (!isProof && !isSalt(name)) return;
    const evidence = !isProof ? "salt" : isCode(name) && CAPTCHA.test(settingOf(run)) ? "captcha" : "named";
    const steps = [...stepsOf(label.trail), run.step(`${message}, so it should not be predictable.`)];
    const [first] = steps;
    run.report(
      { rule: WEAK_RANDOM, evidence, steps, doubt: label.doubt },
      `${first.path} ${first.line} ${first.message}`,
    );
  }
}

export const randoms: JavaChecker = {
  rules: [WEAK_RANDOM],
  onName: (run, state, name, value) => judge(run, state, name, value, `It is used as \`${name}\``),
  onReturn: (run, state, value) => judge(run, state, run.subject.name, value, `\`${run.subject.name}\` returns it`),
  onUse(run, state, { method: { member }, rest }) {
    if (rest.length === 1 && /^set[A-Z]/.test(member))
      judge(run, state, member, rest[0], `It is given to \`${member}\``);
  },
};
