/** What goes into a response, and where a request is sent. */
import type { Hazard, Step } from "../../hazard.js";
import { isString } from "../../ir/java/types.js";
import type { FlowChecker, FlowRule } from "../../taint/checker.js";
import { changed, harmsOf, type Label } from "../../taint/labels.js";
import { BUILDER } from "../../taint/markup.js";
import { whole } from "../../taint/memory.js";
import { showPage } from "../../taint/models/templates.js";
import type { Run } from "../../taint/run.js";
import { fixesHost, isMarkup, openQuoteOf, UNSEEN } from "../../taint/texts.js";
import { handling, INPUT, mayHold } from "./evidence.js";
import { headerOf } from "./origins.js";
import { spotOf } from "./spots.js";

/** In characters. What lies further back in a long text may have been left out. */
const NEAREST = 80;

function breaksPage(label: Label): boolean {
  const script = /<script[^>]*>([^<]*)$/i.exec(label.before.slice(-NEAREST))?.[1];
  if (script !== undefined) return mayHold(label, `<${openQuoteOf(script) ?? "("}`);
  const tag = /(<\w|\s(href|src|style|onclick)=)[^>]*$/.exec(label.before)?.[0];
  const quote = tag === undefined ? undefined : openQuoteOf(tag);
  return quote ? mayHold(label, quote) : mayHold(label, "<");
}

/** It starts a link's address, where no escaping stops `javascript:`. */
function choosesScheme(label: Label): boolean {
  const isOwnAddress = (label.cleared & harmsOf(["redirect"])) !== 0;
  return !isOwnAddress && mayHold(label, ":") && /<a\s[^>]*?\bhref=["']$/i.test(label.before);
}

function choosesHost(label: Label): boolean {
  const { before } = label;
  return !fixesHost(before) && mayHold(label, before === "" ? ":" : before === "/" ? "/\\" : ".@");
}

/** A start that is not in sight is mostly a whole address with its slash. */
function hostEvidence({ kind, before }: Label): string | undefined {
  return before.endsWith(UNSEEN) && kind !== undefined && kind in INPUT ? "unseen start" : kind;
}

/** XML's writers escape values, but write the name of an element or an attribute as it is. */
const TAKES_XML_NAME = /(Element|AttributesImpl|XMLStreamWriter|DocumentHelper)\b/;

function pageEvidence(label: Label, _: unknown, { subject }: Run, sink: Step): string | undefined {
  // Other input is judged where the markup is sent, since the content type is known there.
  if (sink.message === BUILDER && label.kind !== "library") return undefined;
  if (label.kind === "remote" && (headerOf(label) ?? "referer") !== "referer")
    return breaksPage(label) ? "header" : undefined;
  if (!breaksPage(label)) return choosesScheme(label) && INPUT[label.kind ?? ""] > INPUT.response ? "link" : undefined;
  return TAKES_XML_NAME.test(sink.message) && !/html/i.test(subject.owners.join()) ? undefined : label.kind;
}

/** Markup that is built and then written is one flaw. */
function withoutRewrites(hazards: Hazard[]): Hazard[] {
  const sourceOf = ({ witness: [{ path, line, message }] }: Hazard): string => `${path} ${line} ${message}`;
  const isBuilt = ({ witness }: Hazard): boolean => witness[witness.length - 1].message.startsWith(BUILDER);
  const built = new Set(hazards.filter(isBuilt).map(sourceOf));
  return hazards.filter((each) => each.rule !== XSS.id || isBuilt(each) || !built.has(sourceOf(each)));
}

/** The response says outright that no cookie may go with a request from elsewhere. */
function refusesCredentials(run: Run): boolean {
  const spot = spotOf(run);
  const names = ['"Access-Control-Allow-Credentials"', "ACCESS_CONTROL_ALLOW_CREDENTIALS"];
  return names.some((name) => spot?.has(name, ",", '"false"'));
}

/** It is no handler, whose content type would be known, and no code in sight calls it. */
function isCalledElsewhere(run: Run): boolean {
  const method = spotOf(run)?.definition.method;
  if (!method || method.has("private") || !isString(method.returns)) return false;
  const isHandler = method.syntax.modifiers.annotations.some(({ name }) => name !== "Override");
  return !isHandler && run.world.classpath.callersOf(run.subject).length === 0;
}

const XSS: FlowRule = {
  id: "cross-site-scripting",
  cwe: 79,
  harms: ["html"],
  does: "writes it into a page",
  evidence: {
    ...INPUT,
    remote: 0.8,
    /** It is escaped, but is the whole address of a link. */
    link: 0.5,
    /** It is a header that another site cannot make a browser send. */
    header: 0.35,
  },
  canHarm: (label) => mayHold(label, "<") || breaksPage(label) || choosesScheme(label),
  evidenceOf: pageEvidence,
  examples: {
    flawed: handling(`response.getWriter().print("<p>Hello, " + v);`),
    safe: handling(`response.getWriter().print("<p>Hello, " + Encode.forHtml(v));`),
  },
};

const REDIRECT: FlowRule = {
  id: "open-redirect",
  cwe: 601,
  harms: ["redirect"],
  does: "sends the browser there",
  evidence: {
    remote: 0.8,
    local: 0.5,
    "unseen start": 0.3,
    /** It is a header, which at worst sends a browser back to where it came from. */
    header: 0.35,
  },
  canHarm: choosesHost,
  evidenceOf: (label) => (label.kind === "remote" && headerOf(label) ? "header" : hostEvidence(label)),
  examples: { flawed: handling("response.sendRedirect(v);"), safe: handling(`response.sendRedirect("/pages/" + v);`) },
};

const REQUEST: FlowRule = {
  id: "request-forgery",
  cwe: 918,
  harms: ["request"],
  does: "sends a request there",
  evidence: { ...INPUT, remote: 0.8, library: 0.3, "unseen start": 0.3 },
  isOnePerSource: true,
  canHarm: choosesHost,
  evidenceOf: hostEvidence,
  examples: {
    flawed: handling("new URL(v).openStream();"),
    safe: handling(`URL url = new URL(v);\n  if (Set.of("feeds.example").contains(url.getHost())) url.openStream();`),
  },
};

const HEADER: FlowRule = {
  id: "header-injection",
  cwe: 113,
  harms: ["header"],
  does: "puts it into a header",
  evidence: {
    remote: 0.6,
    /** Today's servlet containers refuse a line break themselves. */
    servlet: 0.3,
  },
  canHarm: (label) => mayHold(label, "\n"),
  evidenceOf: ({ kind }, _, __, sink) => (kind === "remote" && /Servlet|Wrapper/.test(sink.message) ? "servlet" : kind),
  examples: {
    flawed: handling(`response.setHeader("Content-Language", v);`),
    safe: handling(`response.setHeader("Content-Language", v.replaceAll("[\\\\r\\\\n]", ""));`),
  },
};

const ORIGIN: FlowRule = {
  id: "reflected-origin",
  cwe: 942,
  harms: ["origin"],
  does: "lets that origin read the response",
  evidence: { remote: 0.7, /** The response allows no credentials. */ anonymous: 0.3 },
  canHarm: choosesHost,
  evidenceOf: ({ kind }, _, run) => (kind === "remote" && refusesCredentials(run) ? "anonymous" : kind),
  examples: {
    flawed: handling(`response.setHeader("Access-Control-Allow-Origin", request.getHeader("Origin"));`),
    safe: handling(
      `if (Set.of("https://shop.example").contains(v)) response.setHeader("Access-Control-Allow-Origin", v);`,
    ),
  },
};

const SESSION: FlowRule = {
  id: "trust-boundary",
  cwe: 501,
  harms: ["session"],
  does: "keeps it in the session",
  evidence: { remote: 0.55 },
  isOnePerSource: true,
  canHarm: (label) => label.before === "" && mayHold(label, "a"),
  examples: {
    flawed: handling(`request.getSession().setAttribute("role", v);`),
    safe: handling(`if (Set.of("reader", "guest").contains(v)) request.getSession().setAttribute("role", v);`),
  },
};

export const web: FlowChecker = {
  rules: [XSS, REDIRECT, REQUEST, HEADER, ORIGIN, SESSION],
  sift: withoutRewrites,
  onReturn(run, state, value) {
    const { entry, name } = run.subject;
    if (entry?.result === undefined) {
      const labels = whole(state, value).filter(({ kind, before }) => kind === "remote" && isMarkup(before));
      if (labels.length > 0 && isCalledElsewhere(run))
        run.sink(state, "html", { places: [], labels }, `\`${name}\` returns it as markup, and its caller`);
      return;
    }
    const actor = `\`${name}\` returns it, and its framework`;
    if (entry.result === "view") showPage(run, state, value.text);
    else run.sink(state, "html", value, actor);
    for (const label of entry.result === "view" ? whole(state, value) : []) {
      const [, verb, before] = /^(redirect|forward):(.*)/s.exec(label.before) ?? [];
      if (verb)
        run.sink(
          state,
          verb === "redirect" ? "redirect" : "path",
          { places: [], labels: [changed(label, { before })] },
          actor,
        );
    }
  },
};
