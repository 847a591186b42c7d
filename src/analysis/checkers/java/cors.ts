/** A policy that lets any site read responses to requests that carry the user's cookies. */
import type { Rule } from "../../engine/checker.js";
import type { Hazard, Step } from "../../hazard.js";
import type { JavaDefinition } from "../../ir/java/definitions.js";
import { annotationsOf } from "../../project/java/annotations.js";
import type { JavaClasspath } from "../../project/java/classpath.js";
import type { Use } from "../../taint/checker.js";
import { elementsAt } from "../../taint/memory.js";
import type { Place } from "../../taint/places.js";
import type { Run } from "../../taint/run.js";
import type { State } from "../../taint/state.js";
import { concerns, isFlawed, isLeftUnsafe, type JavaChecker, method } from "./checker.js";

const POLICY = "CorsConfiguration policy = new CorsConfiguration();\n  policy.setAllowCredentials(true);";

const OPEN_CORS: Rule = {
  id: "open-cors",
  cwe: 942,
  evidence: {
    /** One policy allows both credentials and any origin. */
    credentials: 0.55,
    /** The same, but the project keeps no sessions, so there may be no cookie to send. */
    stateless: 0.3,
  },
  examples: {
    flawed: method(`${POLICY}\n  policy.addAllowedOriginPattern("*");`),
    safe: method(`${POLICY}\n  policy.addAllowedOrigin("https://shop.example");`),
  },
};

const ANY_ORIGIN = /^(https?:\/\/)?\*$/;
const HARM = "Any site can now read the responses to requests that carry the user's cookies.";

/** By policy, for the function that is being run: where it has allowed each of the two. */
const allowed: WeakMap<Run, Map<Place | undefined, { origins?: Step; credentials?: Step }>> = new WeakMap();

function opens(state: State, { method: called, rows, rest }: Use): boolean {
  if (rows.some(({ unsafe }) => unsafe === "open-cors")) return true;
  const listed = rest.flatMap((value) => [
    value,
    ...value.places.flatMap((place) => elementsAt(state, place).map(([, each]) => each)),
  ]);
  return (
    called.rows.some(({ unsafe }) => unsafe === "open-cors") && listed.some(({ text = "" }) => ANY_ORIGIN.test(text))
  );
}

function evidenceIn(classpath: JavaClasspath): string {
  const isStateless = classpath
    .filesCalling("sessionCreationPolicy")
    .some((path) => classpath.textOf(path).includes("STATELESS"));
  return isStateless ? "stateless" : "credentials";
}

/** A class's annotation is reported with its first method. */
function inspect({ method: declared, owner, path }: JavaDefinition, classpath: JavaClasspath): Hazard[] {
  const isFirst = declared && owner.methods.find(({ syntax }) => syntax.body) === declared;
  return [...(declared ? [declared.syntax.modifiers] : []), ...(isFirst ? [owner.syntax.modifiers] : [])]
    .filter(({ annotations }) => annotations.some(({ name }) => name.endsWith("CrossOrigin")))
    .flatMap((modifiers) => annotationsOf(modifiers, owner, classpath.libraries))
    .flatMap(({ name, line, textsOf }) => {
      if (!name.endsWith("CrossOrigin") || textsOf("allowCredentials")[0] !== "true") return [];
      const origins = ["value", "origins", "originPatterns"].flatMap(textsOf);
      if (origins.length > 0 && !origins.some((origin) => ANY_ORIGIN.test(origin))) return [];
      const [{ id: rule, cwe }, evidence] = [OPEN_CORS, evidenceIn(classpath)];
      const witness = [{ path, line, message: `\`@CrossOrigin\` allows credentials from any origin. ${HARM}` }];
      return {
        rule,
        cwe,
        key: `${rule} ${line}`,
        evidence,
        score: OPEN_CORS.evidence[evidence],
        line,
        column: 1,
        witness,
      };
    });
}

export const cors: JavaChecker = {
  rules: [OPEN_CORS],
  wants: (called) => concerns(called, "open-cors"),
  onUse(run, state, use) {
    if (!concerns(use.method, "open-cors")) return;
    const policies = allowed.get(run) ?? new Map();
    // Each link of a chain of calls is a part of the one before.
    let policy = use.method.hasObject ? use.given[0].places[0] : undefined;
    while (policy?.parent && /^\((allow|exposed|maxAge)/.test(policy.step)) policy = policy.parent;
    const own = policies.get(policy) ?? {};
    allowed.set(run, policies.set(policy, own));
    const step = (what: string): Step => run.step(`\`${use.method.name}\` allows ${what}.`);
    if (opens(state, use)) own.origins = step("any origin");
    else if (use.rows.some(({ needsSecured }) => needsSecured?.flaw === "open-cors"))
      own.credentials = step("credentials");
    else if (!use.rows.some(({ flaw }) => flaw === "open-cors")) return;
    const isOpen =
      (own.origins && own.credentials) || isLeftUnsafe(state, use, "open-cors") || isFlawed(use, "open-cors");
    const earlier = [own.origins, own.credentials].filter((each) => each && each.line !== run.at.site.line);
    const steps = [...earlier, run.step(`\`${use.method.name}\` leaves credentials allowed from any origin. ${HARM}`)];
    if (isOpen) run.report({ rule: OPEN_CORS, evidence: evidenceIn(run.world.classpath), steps }, "policy");
  },
  inspect,
};
