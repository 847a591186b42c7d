import type { FlowChecker, FlowRule } from "../../taint/checker.js";
import { handling, INPUT, mayHold } from "./evidence.js";

const PARSE = "factory.newDocumentBuilder().parse(request.getInputStream());";
const FACTORY = "DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();";

const ENTITIES: FlowRule = {
  id: "xml-entities",
  cwe: 611,
  harms: ["xml"],
  does: "parses it, with external entities allowed",
  evidence: {
    ...INPUT,

    /** A public method that no other file calls makes the parser, and gives it a parameter. */
    parameter: 0.5,
  },
  isOnePerSource: true,
  canHarm: (label) => mayHold(label, "<"),
  evidenceOf: ({ kind }, _, { subject, world }) =>
    kind !== "parameter" || world.classpath.callersOf(subject).every((caller) => caller === subject.path)
      ? kind
      : undefined,
  examples: {
    flawed: handling(`${FACTORY}\n  ${PARSE}`),
    safe: handling(
      `${FACTORY}\n  factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);\n  ${PARSE}`,
    ),
  },
};

const STREAM = "ObjectInputStream in = new ObjectInputStream(request.getInputStream());";

const OBJECTS: FlowRule = {
  id: "unsafe-deserialisation",
  cwe: 502,
  harms: ["object"],
  does: "makes objects of whichever classes it names",
  evidence: INPUT,
  isOnePerSource: true,
  canHarm: (label) => mayHold(label, "a"),
  examples: {
    flawed: handling(`${STREAM}\n  in.readObject();`),
    safe: handling(
      `${STREAM}\n  in.setObjectInputFilter(ObjectInputFilter.Config.createFilter("shop.*;!*"));\n  in.readObject();`,
    ),
  },
};

export const parsers: FlowChecker = { rules: [ENTITIES, OBJECTS] };
