/** Connections that accept any certificate, or any host's. */
import type { Rule } from "../../engine/checker.js";
import type { Hazard } from "../../hazard.js";
import { definitionsIn, type JavaDefinition } from "../../ir/java/definitions.js";
import { outsideOf } from "../../ir/java/members.js";
import type { JavaClasspath } from "../../project/java/classpath.js";
import { concerns, hazardAt, isFlawed, type JavaChecker, method } from "./checker.js";
import { anyOf, wordsOf } from "./names.js";
import { callsOf, Spot, spotOf, spotsIn } from "./spots.js";

const EVIDENCE: Readonly<Record<string, number>> = {
  /** Nothing in sight turns the check back on. */
  always: 0.7,
  /** It is off only under a condition, which is mostly a setting that the user has chosen. */
  optional: 0.35,
  /** It is a class that nothing in the project makes. */
  unused: 0.3,
};

const CERTIFICATE: Rule = {
  id: "disabled-certificate-check",
  cwe: 295,
  evidence: EVIDENCE,
  examples: {
    flawed: method(
      `context.init(null, new TrustManager[] {new X509TrustManager() {
    public void checkServerTrusted(X509Certificate[] chain, String type) {}
  }}, null);`,
      "SSLContext context",
    ),
    safe: method(
      "context.init(null, trusted.getTrustManagers(), null);",
      "SSLContext context, TrustManagerFactory trusted",
    ),
  },
};

const HOST: Rule = {
  id: "disabled-host-check",
  cwe: 297,
  evidence: EVIDENCE,
  examples: {
    flawed: method("connection.setHostnameVerifier((host, session) -> true);", "HttpsURLConnection connection"),
    safe: method(
      "connection.setHostnameVerifier(HttpsURLConnection.getDefaultHostnameVerifier());",
      "HttpsURLConnection connection",
    ),
  },
};

/** The methods by which a class judges a peer, with the types that declare them. */
const JUDGES: Readonly<Record<string, RegExp>> = {
  checkServerTrusted: /TrustManager$/,
  verify: /HostnameVerifier$/,
  isTrusted: /TrustStrategy$/,
};
const MARKS: ReadonlySet<string> = new Set([...Object.keys(JUDGES), "->", "INSTANCE"]);
const ABOUT_HOSTS = anyOf(
  "host ?name|verify host|endpoint identification|ssl connection socket factory|ssl socket factory",
);
const TAKES_JUDGE = /hostname ?verifier|trust strategy|load trust material/;
const LOGS = /^(trace|debug|info|warn|fine\w*|log|print\w*|is\w+Enabled)$/;
/** How many callers up a condition is looked for. */
const FARTHEST_CONDITION = 2;

/** Whether a body can only return, and with `true` if with anything. It may log. */
function acceptsAll({ tokens }: Spot, first: number): boolean {
  if (tokens.text(first) !== "{") return tokens.text(first) === "true" && /^[),;]$/.test(tokens.text(first + 1));
  for (let at = first + 1; at < tokens.partner(first); at++) {
    const [text, next] = [tokens.text(at), tokens.text(at + 1)];
    if (text === "throw" || (text === "return" && next !== ";" && next + tokens.text(at + 2) !== "true;")) return false;
    if (!tokens.isIdentifier(at) || next !== "(") continue;
    if (!LOGS.test(text)) return false;
    at = tokens.partner(at + 1);
  }
  return true;
}

/** A function that returns early under a test has a condition too. */
function isOptional(spot: Spot, classpath: JavaClasspath, distance: number = 0): boolean {
  const { definition } = spot;
  const leaves = spot.find("return");
  if (
    spot.isConditional ||
    (leaves >= 0 && leaves < spot.statement.first && new Spot(definition, leaves).isConditional)
  )
    return true;
  if (distance === FARTHEST_CONDITION) return false;
  const field = definition.initialisers[0]?.field?.name;
  const uses = field
    ? definition.owner.file
        .allClasses()
        .flatMap(definitionsIn)
        .flatMap((each) => spotsIn(each, new Set([field])))
    : callsOf(classpath, definition.name, definition.owner.syntax.name);
  return uses.length > 0 && uses.every((use) => isOptional(use, classpath, distance + 1));
}

function evidenceAt(spot: Spot, classpath: JavaClasspath): string {
  return isOptional(spot, classpath) ? "optional" : "always";
}

function judgeAt(spot: Spot, name: string, evidence: string): Hazard {
  return /verif/i.test(name)
    ? hazardAt(spot, HOST, evidence, "This verifier accepts a certificate that was issued for any host.")
    : hazardAt(spot, CERTIFICATE, evidence, "This accepts any certificate, whoever has signed it.");
}

/** A method of a named class. */
function inspectMethod(definition: JavaDefinition, classpath: JavaClasspath): Hazard[] {
  const { name, owner, span, method: declared } = definition;
  if (!declared || !Object.hasOwn(JUDGES, name)) return [];
  const spot = new Spot(definition, span.first);
  const isJudge = outsideOf(owner.type).some((base) => JUDGES[name].test(base.name));
  const isFirst = owner.methods.find(({ syntax }) => syntax.name === name) === declared;
  if (!isJudge || !isFirst || !acceptsAll(spot, span.first)) return [];
  const made = callsOf(classpath, owner.syntax.name, owner.syntax.name);
  const isChosen = made.every((each) => isOptional(each, classpath));
  const at = spot.tokens.texts.findLastIndex((text, place) => place < span.first && text === name);
  return [judgeAt(new Spot(definition, at), name, made.length === 0 ? "unused" : isChosen ? "optional" : "always")];
}

/** Where the anonymous class is made that declares a method, and its type's name. */
function makerOf(spot: Spot): Spot | undefined {
  const { tokens, definition } = spot;
  let at = spot.at;
  while (at > definition.span.first && !(tokens.text(at) === "{" && tokens.partner(at) > spot.at)) at--;
  return tokens.text(at - 1) === ")" ? new Spot(definition, tokens.partner(at - 1) - 1) : undefined;
}

function inspectMark(spot: Spot, classpath: JavaClasspath): Hazard[] {
  const { tokens, at, definition } = spot;
  const text = tokens.text(at);
  if (text === "INSTANCE") {
    const type = tokens.text(at - 1) === "." ? definition.owner.typeCalled(tokens.text(at - 2)) : undefined;
    const isLax = type && concerns(classpath.libraries.method([type.name], "new", [], false), "disabled-tls-check");
    return isLax ? [judgeAt(spot, type.name, evidenceAt(spot, classpath))] : [];
  }
  if (text === "->") {
    if (tokens.text(at - 1) !== ")" || !acceptsAll(spot, at + 1)) return [];
    const { first } = spot.statement;
    const returned = tokens.text(first) === "return" || first === definition.span.first;
    const stated = returned ? (definition.method?.syntax.returns ?? definition.initialisers[0]?.field?.type)?.name : "";
    const before = `${wordsOf(stated ?? "")}, ${spot.words({ first, last: tokens.partner(at - 1) })}`.split(", ");
    const taker = before.slice(-3).findLast((words) => TAKES_JUDGE.test(words));
    return taker ? [judgeAt(spot, taker, evidenceAt(spot, classpath))] : [];
  }
  if (!/^(void|boolean)$/.test(tokens.text(at - 1))) return [];
  const maker = makerOf(spot);
  const body = tokens.find("{", at, definition.span.last);
  const isLax = maker && JUDGES[text].test(tokens.text(maker.at)) && body >= 0 && acceptsAll(spot, body);
  return isLax ? [judgeAt(maker, text, evidenceAt(maker, classpath))] : [];
}

export const tls: JavaChecker = {
  rules: [CERTIFICATE, HOST],
  wants: (called) => concerns(called, "disabled-tls-check"),
  onUse(run, _, use) {
    const spot = isFlawed(use, "disabled-tls-check") ? spotOf(run) : undefined;
    if (!spot) return;
    const { name } = use.method;
    const rule = ABOUT_HOSTS.test(wordsOf(name)) ? HOST : CERTIFICATE;
    const steps = [
      run.step(`\`${name}\` turns off the check of ${rule === HOST ? "the host's name" : "who the peer is"}.`),
    ];
    run.report({ rule, evidence: evidenceAt(spot, run.world.classpath), steps }, "check");
  },
  inspect(definition, classpath) {
    const marked = spotsIn(definition, MARKS).flatMap((spot) => inspectMark(spot, classpath));
    const all = [...inspectMethod(definition, classpath), ...marked];
    return all.filter(({ key }, at) => all.findIndex((other) => other.key === key) === at);
  },
};
