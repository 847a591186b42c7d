import type { Rule } from "../../engine/checker.js";
import { concerns, isFlawed, type JavaChecker, method } from "./checker.js";
import { anyOf } from "./names.js";
import { type Spot, spotOf } from "./spots.js";

const DISABLED: Rule = {
  id: "disabled-csrf",
  cwe: 352,
  evidence: {
    /** The method also sets up a login that a browser remembers. */
    session: 0.6,
    /** It is off only under a condition. */
    optional: 0.35,
    /** The method does not show how requests are authenticated. */
    unknown: 0.35,
    /** The method keeps no session, or takes tokens, which a browser does not send by itself. */
    stateless: 0.1,
  },
  examples: {
    flawed: method("http.formLogin(Customizer.withDefaults()).csrf(csrf -> csrf.disable());", "HttpSecurity http"),
    safe: method("http.formLogin(Customizer.withDefaults()).csrf(Customizer.withDefaults());", "HttpSecurity http"),
  },
};

const STATELESS = anyOf("stateless|(?:null|no op server) security context");
const TOKENS = anyOf("resource server|jwt|bearer|token (?:\\w+ )?filter");
const LOGINS: readonly string[] = ["formLogin", "oauth2Login", "saml2Login", "rememberMe", "openidLogin"];

/** `name().disable()`, `name(X::disable)` or `name(x -> x.disable())`. */
function isTurnedOff({ tokens }: Spot, at: number): boolean {
  const end = tokens.partner(at + 1);
  return end === at + 2
    ? tokens.text(end + 2) === "disable"
    : /(::disable|\.disable\(\))$/.test(tokens.join(at + 2, end - 1));
}

function evidenceAt(spot: Spot): string {
  if (STATELESS.test(spot.words())) return "stateless";
  if (spot.isConditional) return "optional";
  const hasLogin = LOGINS.map((name) => spot.find(name, "(")).some((at) => at >= 0 && !isTurnedOff(spot, at));
  return hasLogin ? "session" : TOKENS.test(spot.words()) ? "stateless" : "unknown";
}

export const csrf: JavaChecker = {
  rules: [DISABLED],
  wants: (called) => concerns(called, "disabled-csrf"),
  onUse(run, _, use) {
    const spot = concerns(use.method, "disabled-csrf") ? spotOf(run) : undefined;
    // A method reference may name any superclass of what it is given, so no row of that class says what it disables.
    if (!spot || !(isFlawed(use, "disabled-csrf") || (use.rest.length === 1 && isTurnedOff(spot, spot.at)))) return;
    const steps = [run.step("This turns off the protection against requests that another site has forged.")];
    run.report({ rule: DISABLED, evidence: evidenceAt(spot), steps }, "csrf");
  },
};
