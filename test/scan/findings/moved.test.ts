import { join } from "node:path";
import { expect, test } from "vitest";
import { scan } from "../../../src/scan/scan.js";
import { placesOf } from "../../support/team.js";
import { makeTree } from "../../support/tree.js";

const FEED = `class Feed {
  void direct(HttpServletRequest request) throws Exception {
    DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
    DocumentBuilder builder = factory.newDocumentBuilder();
    builder.parse(request.getInputStream());
  }
  void indirect(HttpServletRequest request) throws Exception {
    Xml.read(request.getInputStream());
  }
}
`;
const XML = `class Xml {
  static void read(InputStream in) throws Exception {
    XMLInputFactory factory = XMLInputFactory.newInstance();
    XMLStreamReader reader = factory.createXMLStreamReader(in);
  }
}
`;
/** As 0.1.0 wrote it for those two files, at the statements that make the parsers. */
const RELEASED = {
  format: "vulnlens-baseline",
  schemaVersion: 1,
  relativeTo: "file",
  findings: [
    {
      path: "Feed.java",
      function: "direct",
      cwe: "CWE-611",
      statement: "405d0aaea20d",
      steps: "99b67aabbe25",
      context: "5d16cbca42ab",
    },
    {
      path: "Xml.java",
      function: "read",
      cwe: "CWE-611",
      statement: "8815acb30801",
      steps: "f34ad3635566",
      context: "841f05876e1d",
    },
  ],
};

async function found(files, known = RELEASED) {
  const root = makeTree({ "Feed.java": FEED, "Xml.java": XML, ...files, "known.json": JSON.stringify(known) });
  return placesOf(await scan([root], { root, baseline: join(root, "known.json") }));
}

test("a released baseline hides a Java flaw that has moved along its path, or to a caller's file", async () => {
  expect(await found({}, { ...RELEASED, findings: [] })).toEqual(["Feed.java:5", "Feed.java:8"]);
  expect(await found({})).toEqual([]);
});

test("it hides no flaw whose statement has changed", async () => {
  expect(await found({ "Xml.java": XML.replace("(in)", '(in, "UTF-8")') })).toEqual(["Feed.java:8"]);
});

test("an ignore comment still holds where the release reported the flaw", async () => {
  const commented = (cwe) => ({ "Feed.java": FEED.replace("Builder();", `Builder(); // vulnlens-ignore: ${cwe}`) });
  const none = { ...RELEASED, findings: [] };
  expect(await found(commented("CWE-611"), none)).toEqual(["Feed.java:8"]);
  expect(await found(commented("CWE-89"), none)).toEqual(["Feed.java:5", "Feed.java:8"]);
});
