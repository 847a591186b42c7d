import type { Rule } from "../../engine/checker.js";
import { concerns, isFlawed, isLeftUnsafe, type JavaChecker } from "./checker.js";
import { handling } from "./evidence.js";
import { anyOf, PASSWORD } from "./names.js";
import { Spot, spotOf } from "./spots.js";

const COOKIE = 'Cookie cookie = new Cookie("session", id);';

const OPEN_COOKIE: Rule = {
  id: "open-cookie",
  cwe: 614,
  evidence: {
    /** Its name or value says that it stands for a login. */
    credential: 0.55,
    /** The code turns `Secure` off. */
    disabled: 0.5,
    /** Nothing says that it is worth stealing. */
    plain: 0.25,
  },
  examples: {
    flawed: handling(`${COOKIE}\n  response.addCookie(cookie);`, "String id"),
    safe: handling(`${COOKIE}\n  cookie.setSecure(true);\n  response.addCookie(cookie);`, "String id"),
  },
};

const CREDENTIAL = anyOf(`${PASSWORD}|j?session(?:id)?|sid|token|jwt|auth|remember|ticket|sso|login`);
const PREFERENCE = anyOf("lang|language|locale|theme|skin|timezone|layout|consent");

/** The words of the calls that make the function's cookies, or give them their values. */
function contentOf(spot: Spot): string {
  const { tokens, definition } = spot;
  const said: string[] = [];
  for (let at = definition.span.first; at <= spot.statement.last; at++) {
    const makes = /Cookie$/.test(tokens.text(at))
      ? tokens.text(at - 1) === "new" || tokens.text(at + 1) === "."
      : tokens.text(at) === "setValue";
    if (makes) said.push(spot.words(new Spot(definition, at).statement));
  }
  return said.join(", ");
}

function isDeleted(spot: Spot): boolean {
  const at = Math.max(spot.find("setMaxAge", "(", "0", ")"), spot.find("maxAge", "(", "0", ")"));
  return at >= 0 && at <= spot.statement.last && (spot.isConditional || !new Spot(spot.definition, at).isConditional);
}

export const cookies: JavaChecker = {
  rules: [OPEN_COOKIE],
  wants: (called) => concerns(called, "open-cookie"),
  onUse(run, state, use) {
    const isStated = isFlawed(use, "open-cookie");
    const spot = isStated || isLeftUnsafe(state, use, "open-cookie") ? spotOf(run) : undefined;
    if (!spot || isDeleted(spot)) return;
    const content = contentOf(spot);
    const isDisabled = isStated || ["setSecure", "secure"].some((name) => spot.find(name, "(", "false") >= 0);
    const evidence = CREDENTIAL.test(content)
      ? "credential"
      : isDisabled && !PREFERENCE.test(content)
        ? "disabled"
        : "plain";
    const steps = [
      run.step(`\`${use.method.name}\` leaves the cookie without Secure, so a browser also sends it unencrypted.`),
    ];
    run.report({ rule: OPEN_COOKIE, evidence, steps });
  },
};
