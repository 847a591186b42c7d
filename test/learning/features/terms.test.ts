import fc from "fast-check";
import { expect, test } from "vitest";
import { statementGraph } from "../../../src/learning/features/statement-graph.js";
import { addWords, join, termOf } from "../../../src/learning/features/terms.js";
import { TermCounter, UNKNOWN, Vocabulary } from "../../../src/learning/features/vocabulary.js";
import { graphOf } from "../../support/graphs.js";

test("terms keep the values that stored models were trained with", () => {
  expect(termOf("foobar") >>> 0).toBe(0xbf9cf968);
  expect(join(termOf("call"), termOf("memcpy"))).toMatchInlineSnapshot(`1662682366`);
});

test.each([
  ["readXMLHeader_v2", ["read", "xml", "header", "v"]],
  ["__MAX_LEN", ["max", "len"]],
  ["std::size_t", ["std", "size", "t"]],
  ["_1", []],
])("the words of %s", (name, words) => {
  const terms: number[] = [];
  addWords(terms, 1, name);
  expect(terms).toEqual(words.map((word) => join(1, termOf(word))));
});

test("a vocabulary finds its own terms and no others", () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.integer(), { maxLength: 80 }), fc.integer(), (terms, other) => {
      const vocabulary = new Vocabulary(Int32Array.from(terms));
      expect(terms.map((term) => vocabulary.idOf(term))).toEqual(terms.map((_, at) => at + 1));
      if (!terms.includes(other)) expect(vocabulary.idOf(other)).toBe(UNKNOWN);
    }),
  );
});

test("a term that one group repeats is not a common one", () => {
  const counter = new TermCounter();
  counter.addGroup([Int32Array.of(5, 5, 7), Int32Array.of(5)]);
  counter.addGroup([Int32Array.of(7, 9)]);
  expect([...counter.vocabulary(2, 10).terms]).toEqual([7]);
});

const TEMPLATES = {
  c: `int $0(struct box *$1, int $2) { typeof($2) $3 = $2; DECLARE_BUFFER($4); int (*$5)(int) = pick();
    each_item($3, $1) { if ($5($3) > LIMIT) goto $6; } memcpy($4, $1->data, sizeof($3)); $6: return $0($1, $3); }`,
  cpp: `int Box::$0(std::vector<int> &$1, int $2) { const int $3 = 4; std::array<int, $3> $4; decltype($2) $5{$2};
    for (auto $6 : $1) $4[$6] = [&](int k) { return k + $5; }($2); return $0($1, $3); }`,
  java: `class A { int $0(String $1, Object $2) { if ($2 instanceof String $3) run($3 + $1);
    try (var $4 = open($1)) { $4.each($5 -> use($5)); } catch (Exception $6) { log($6); } return $0($1, $2); } }`,
};

test.each(["c", "cpp", "java"] as const)(
  "in %s, names of locals, parameters and the function are hidden",
  async (language) => {
    const encode = async (names: string[]) => {
      const text = TEMPLATES[language].replace(/\$(\d)/g, (_, at) => names[at]);
      return statementGraph.encode(await graphOf(text, language));
    };
    const expected = await encode(["f", "p", "q", "r", "s", "t", "u"]);
    const name = fc.stringMatching(/^[a-z]{1,5}_?[A-Z0-9][a-z]{0,3}$/);
    await fc.assert(
      fc.asyncProperty(fc.uniqueArray(name, { minLength: 7, maxLength: 7 }), async (names) => {
        expect(await encode(names)).toEqual(expected);
      }),
      { numRuns: 20 },
    );
  },
);

test("callees, fields and operators are seen", async () => {
  const bodies = ["copy(p->a, n < 2);", "move(p->a, n < 2);", "copy(p->b, n < 2);", "copy(p->a, n <= 2);"];
  const graphs = await Promise.all(bodies.map((body) => graphOf(`void f(struct s *p, int n) { ${body} }`)));
  expect(new Set(graphs.map((graph) => statementGraph.encode(graph).terms.join())).size).toBe(bodies.length);
});
