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

/** The last statement before a spot that makes a cookie, and those after it that give one a value. */
function makersOf({ tokens, definition, statement }: Spot): Spot[] {
  let makers: Spot[] = [];
  for (let at = definition.span.first; at <= statement.last; at++) {
    const isMade =
      tokens.text(at).endsWith("Cookie") &&
      (tokens.text(at + 1) === "("
        ? /^(new|\.)$/.test(tokens.text(at - 1)) && !/^(add|set)/.test(tokens.text(at))
        : /^(from|cookie)$/.test(tokens.text(at + 2)));
    if (isMade) makers = [new Spot(definition, at)];
    else if (tokens.text(at) === "setValue") makers.push(new Spot(definition, at));
  }
  return makers;
}

function isDeleted(spot: Spot, last: Spot | undefined): boolean {
  if (last && /[(,](""|null)\)$/.test(spot.tokens.join(last.at, spot.tokens.partner(last.at + 1)))) return true;
  const at = Math.max(spot.find("setMaxAge", "(", "0", ")"), spot.find("maxAge", "(", "0", ")"));
  return (
    at >= (last?.at ?? 0) &&
    at <= spot.statement.last &&
    (spot.isConditional || !new Spot(spot.definition, at).isConditional)
  );
}

export const cookies: JavaChecker = {
  rules: [OPEN_COOKIE],
  wants: (called) => concerns(called, "open-cookie"),
  onUse(run, state, use) {
    const isStated = isFlawed(use, "open-cookie");
    const spot = isStated || isLeftUnsafe(state, use, "open-cookie") ? spotOf(run) : undefined;
    const makers = spot ? makersOf(spot) : [];
    if (!spot || isDeleted(spot, makers.at(-1))) return;
    const content = makers.map(({ statement }) => spot.words(statement)).join(", ");
    const isDisabled = isStated || ["setSecure", "secure"].some((name) => spot.has(name, "(", "false"));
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
