/** What goes into a response, and where a request is sent. */
import type { FlowChecker, FlowRule } from "../../taint/checker.js";
import { changed, type Label } from "../../taint/labels.js";
import { whole } from "../../taint/memory.js";
import { showPage } from "../../taint/models/templates.js";
import { fixesHost, openQuoteOf, UNSEEN } from "../../taint/texts.js";
import { handling, INPUT, mayHold } from "./evidence.js";

function breaksPage(label: Label): boolean {
  const tag = /<\w[^>]*$/.exec(label.before)?.[0];
  const quote = tag === undefined ? undefined : openQuoteOf(tag);
  return quote ? mayHold(label, quote) : mayHold(label, "<");
}

function choosesHost(label: Label): boolean {
  const { before } = label;
  return !fixesHost(before) && mayHold(label, before === "" ? ":" : before === "/" ? "/\\" : ".@");
}

/** A start that is not in sight is mostly a whole address with its slash. */
function hostEvidence({ kind, before }: Label): string | undefined {
  return before.endsWith(UNSEEN) && kind !== undefined && kind in INPUT ? "unseen start" : kind;
}

const XSS: FlowRule = {
  id: "cross-site-scripting",
  cwe: 79,
  harms: ["html"],
  does: "writes it into a page",
  evidence: { ...INPUT, remote: 0.8 },
  canHarm: (label) => mayHold(label, "<") || breaksPage(label),
  evidenceOf: (label) => (breaksPage(label) ? label.kind : undefined),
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
  evidence: { remote: 0.8, local: 0.5, "unseen start": 0.3 },
  canHarm: choosesHost,
  evidenceOf: hostEvidence,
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
  evidence: { remote: 0.7 },
  canHarm: choosesHost,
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
  onReturn(run, state, value) {
    const { entry, name } = run.subject;
    if (entry?.result === undefined) return;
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
