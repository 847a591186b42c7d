/** Passwords, keys and IVs that the source spells out. */
import type { Hazard, Step } from "../../hazard.js";
import { constantOfField, fieldAround } from "../../ir/java/constants.js";
import type { JavaDefinition } from "../../ir/java/definitions.js";
import { textOf } from "../../ir/java/tokens.js";
import type { FlowRule } from "../../taint/checker.js";
import { ANY_ELEMENT, CONTENT } from "../../taint/places.js";
import type { Run } from "../../taint/run.js";
import type { Value } from "../../taint/values.js";
import { hazardAt, type JavaChecker, method } from "./checker.js";
import { anyOf, KEY, naming, PASSWORD, wordsOf } from "./names.js";
import { onlyDecrypts, Spot, spotOf, spotsIn } from "./spots.js";

const LITERAL: Readonly<Record<string, number>> = {
  /** A library is given it as a password or a key. */
  used: 0.7,
  /** It is named as one, and looks like one. */
  named: 0.55,
  /** It opens a key store, whose file is the real secret. */
  store: 0.4,
  /** It is in a `main`, or in a class that has nothing else. */
  tool: 0.3,
  /** The function only decrypts or verifies what another of its file encrypts or signs. */
  decrypts: 0.3,
};

/** The names of the calls that take a key, and not a password. */
const TAKES_KEY = anyOf(
  "key(?! store| manager| material| entry)|keys|hmac\\w*|mac|sign\\w*|verify|aes|des|(?:en|de)crypt\\w*",
);

function takesKey({ message }: Step): boolean {
  return TAKES_KEY.test(wordsOf(message)) && !/KeyStore|PBEKey/.test(message);
}

/** A developer's tool or trial has a password of their own. */
function isInTool({ name, owner: { methods } }: JavaDefinition): boolean {
  return name === "main" || (methods.length === 1 && methods[0].syntax.name === "main");
}

function evidenceOfUse(value: Value, run: Run, sink: Step): string | undefined {
  if (!isUnreported(value, run)) return undefined;
  const spot = spotOf(run);
  if (spot && isInTool(spot.definition)) return "tool";
  return /Key ?(Store|Manager|Material)/.test(sink.message) ? "store" : onlyDecrypts(run) ? "decrypts" : "used";
}

const CREDENTIAL: FlowRule = {
  id: "hard-coded-credential",
  cwe: 798,
  harms: ["secret"],
  does: "is given a password that is written in the source",
  evidence: { ...LITERAL, /** A password is compared with it. */ compared: 0.6 },
  canHarm: () => false,
  evidenceOfLiteral: (value, _, run, sink) => (takesKey(sink) ? undefined : evidenceOfUse(value, run, sink)),
  examples: {
    flawed: method('DriverManager.getConnection(url, "shop", "tr0ub4dor");', "String url"),
    safe: method('DriverManager.getConnection(url, "shop", System.getenv("SHOP_PASSWORD"));', "String url"),
  },
};

const HARD_CODED_KEY: FlowRule = {
  id: "hard-coded-key",
  cwe: 321,
  harms: ["secret"],
  does: "is given a key that is written in the source",
  evidence: LITERAL,
  canHarm: () => false,
  evidenceOfLiteral: (value, _, run, sink) => (takesKey(sink) ? evidenceOfUse(value, run, sink) : undefined),
  examples: {
    flawed: method('new SecretKeySpec("Vq3tLw9zPb5xRk7m".getBytes(), "AES");'),
    safe: method('new SecretKeySpec(Base64.getDecoder().decode(System.getenv("SHOP_KEY")), "AES");'),
  },
};

const FIXED_IV: FlowRule = {
  id: "fixed-iv",
  cwe: 329,
  harms: ["iv"],
  does: "is given the same IV or salt each time",
  evidence: { /** A library is given a constant. */ used: 0.6, decrypts: LITERAL.decrypts },
  canHarm: () => false,
  evidenceOfLiteral: (value, _, run) =>
    value.text === undefined && !isFixed(value, run) ? undefined : onlyDecrypts(run) ? "decrypts" : "used",
  examples: {
    flawed: method("byte[] iv = new byte[12];\n  new GCMParameterSpec(128, iv);"),
    safe: method("byte[] iv = new byte[12];\n  new SecureRandom().nextBytes(iv);\n  new GCMParameterSpec(128, iv);"),
  },
};

/** Nothing, a template's slot, a mask, or a word that is no one's secret, as that of the JDK's trust store is not. */
const PLACEHOLDER =
  /^\s*$|[$#]\{|\{\{|%s|^<.*>$|^\{\w*\}$|^(.)\1*$|x{4}|\*{3}|^(changeit|none|null|n\/a|unused|notasecret)$|your|dummy|example|placeholder/i;
/** A property, a header, a path, a URL, a pattern, a sentence or a password's hash. */
const NO_SECRET =
  /\s|^\$\w+\$|^[a-z][\w-]*([.:/][a-z][\w-]*)+[.:/]?$|^[/.]|:\/\/|\[.*-.*\]|\\|[^ -~]|[:=_-]$(?<![\w+/]{16}==?)|pass(word|wd)|pwd|secret|token|key/i;
const ALPHABET = /abcdefghijklm/i;
const SHORTEST_SECRET = 6;

const isPassword = naming(PASSWORD);
const isKey = naming(`${KEY}|secret|access key`);
const isToken = naming("(?:access|api|auth|bearer|refresh|bot) ?token");
const COMPARISONS: ReadonlySet<string> = new Set(["equals", "equalsIgnoreCase", "contentEquals"]);

/** Names and words have no digit among their letters. */
function looksSecret(text: string): boolean {
  const isMixed = /\d/.test(text) || (text.length >= 16 && /[A-Z]{2}.*[a-z]|[a-z].*[A-Z]{2}/.test(text));
  const isAlgorithm = /^(aes|des|rsa|sha|md5|hmac|pbkdf|pbe|hs\d|rs\d|utf|pkcs)[\w/-]{0,24}$/i.test(text);
  return (
    text.length >= SHORTEST_SECRET &&
    isMixed &&
    !isAlgorithm &&
    ![PLACEHOLDER, NO_SECRET, ALPHABET].some((not) => not.test(text))
  );
}

/** The name that the string at a spot is the whole value of. */
function nameGiven({ tokens, at, definition }: Spot): string | undefined {
  const isWhole = /^[;,]$/.test(tokens.text(at + 1)) || /^(getBytes|toCharArray)$/.test(tokens.text(at + 2));
  const isAssigned = tokens.text(at - 1) === "=" && tokens.isIdentifier(at - 2);
  return isWhole && isAssigned
    ? tokens.text(at - 2)
    : isWhole && at === definition.span.first
      ? definition.name
      : undefined;
}

function isSecretName(name: string): boolean {
  return isPassword(name) || isKey(name) || isToken(name);
}

/** It is no null, and no array that the function may have filled in a way that is not followed. */
function isFixed({ number, places }: Value, run: Run): boolean {
  if (number !== undefined || places.some(({ children }) => children?.has(ANY_ELEMENT) || children?.has(CONTENT)))
    return false;
  const spot = spotOf(run);
  const made = spot?.find("=", "new", "byte", "[") ?? -1;
  if (!spot || made < 0 || spot.tokens.text(made + 4) === "]") return true;
  const uses = spotsIn(spot.definition, new Set([spot.tokens.text(made - 1)]));
  return uses.filter(({ tokens, at }) => tokens.text(at + 1) !== "." && at < spot.statement.first).length <= 1;
}

/** A secret that its own file names as one is reported there, and not at each use. */
function isUnreported(value: Value, run: Run): boolean {
  const [{ text }, { world, subject }] = [value, run];
  if (text === undefined) return isFixed(value, run);
  if (PLACEHOLDER.test(text)) return false;
  const tokens = world.classpath.tokensOf(subject.path);
  const declares = (literal: string, at: number): boolean =>
    tokens.kind(at) === "string" &&
    textOf(literal) === text &&
    tokens.text(at - 1) === "=" &&
    isSecretName(tokens.text(at - 2));
  return !(looksSecret(text) && tokens.texts.some(declares));
}

/** The name that the string at a spot is compared with: `name.equals("…")`, or `"…".equals(name)`. */
function nameCompared({ tokens, at }: Spot): string | undefined {
  const nameEnding = (end: number): string => tokens.text(tokens.text(end) === ")" ? tokens.partner(end) - 1 : end);
  if (COMPARISONS.has(tokens.text(at + 2)) && tokens.text(at + 1) === ".")
    return nameEnding(tokens.partner(at + 3) - 1);
  return COMPARISONS.has(tokens.text(at - 2)) && tokens.text(at + 1) === ")" ? nameEnding(at - 4) : undefined;
}

function inspectString(spot: Spot): Hazard[] {
  const [given, compared] = [nameGiven(spot), nameCompared(spot)];
  if (given === undefined && compared === undefined) return [];
  const text = textOf(spot.tokens.text(spot.at));
  if (compared !== undefined && isPassword(compared) && !PLACEHOLDER.test(text) && !/^\W/.test(text))
    return [
      hazardAt(
        spot,
        CREDENTIAL,
        "compared",
        `\`${compared}\` is compared with a password that is written in the source.`,
      ),
    ];
  if (given === undefined || !isSecretName(given) || !looksSecret(text)) return [];
  const rule = isKey(given) && !/\b(api|access|client|app)\b/.test(wordsOf(given)) ? HARD_CODED_KEY : CREDENTIAL;
  return [
    hazardAt(
      spot,
      rule,
      isInTool(spot.definition) ? "tool" : "named",
      `\`${given}\` is given a secret that is written in the source.`,
    ),
  ];
}

/** A password is compared with a constant of the class that is named as one. */
function inspectConstant(spot: Spot): Hazard[] {
  const { owner } = spot.definition;
  const name = spot.tokens.text(spot.at);
  const compared = nameCompared(spot);
  const field =
    compared !== undefined && isPassword(compared) && isPassword(name) ? fieldAround(name, owner) : undefined;
  const text = field && constantOfField(field);
  if (!field || typeof text !== "string" || PLACEHOLDER.test(text) || NO_SECRET.test(text)) return [];
  const { path, tokens } = field.owner.file;
  const declared = {
    path,
    line: tokens.line(field.syntax.at),
    message: `\`${name}\` is written in the source.`,
  };
  // A text that looks like a secret is already reported where it is named.
  const evidence = looksSecret(text) ? undefined : "compared";
  return evidence ? [hazardAt(spot, CREDENTIAL, evidence, `\`${compared}\` is compared with it.`, [declared])] : [];
}

function inspect(definition: JavaDefinition): Hazard[] {
  const { tokens } = definition.owner.file;
  const hazards: Hazard[] = [];
  for (let at = definition.span.first; at <= definition.span.last; at++)
    if (tokens.kind(at) === "string") hazards.push(...inspectString(new Spot(definition, at)));
    else if (tokens.text(at - 1) === "." && COMPARISONS.has(tokens.text(at)))
      hazards.push(...[at - 2, at + 2].flatMap((side) => inspectConstant(new Spot(definition, side))));
  return hazards;
}

export const credentials: JavaChecker = { rules: [CREDENTIAL, HARD_CODED_KEY, FIXED_IV], inspect };
