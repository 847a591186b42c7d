import fc from "fast-check";
import { expect, test } from "vitest";
import { dependenceGraph, sliceGraphs } from "../../../src/learning/features/dependence-graphs.js";
import type { Encoded } from "../../../src/learning/features/encoded.js";
import { normalise } from "../../../src/learning/features/normalised.js";
import {
  JOINT_EDGES,
  jointGraph,
  PROPERTY_EDGES,
  propertyGraph,
} from "../../../src/learning/features/property-graphs.js";
import { statementViews } from "../../../src/learning/features/statement-views.js";
import { graphOf, textOf } from "../../support/graphs.js";

const ENCODERS = [jointGraph, propertyGraph, statementViews, dependenceGraph, sliceGraphs];

const TEMPLATES = {
  c: `int $0 ( struct box * $1 , int $2 ) { typeof ( $2 ) $3 = ( $2 ) ; char $4 [ 8 ] ; int ( * $5 ) ( int ) = pick ( ) ;
    each_item ( $3 , $1 ) { if ( $5 ( $3 ) > LIMIT ) goto out ; } memcpy ( $4 , $1 -> data , $3 ) ; out : return $0 ( $1 ) ; }`,
  cpp: `int Box :: $0 ( std :: vector < int > & $1 , int $2 ) { const int $3 = 4 ; std :: array < int , $3 > $4 ;
    decltype ( $2 ) $5 { $2 } ; for ( auto $6 : $1 ) $4 [ $6 ] = [ & ] ( int k ) { return k + $5 ; } ( $2 ) ; }`,
  java: `class A { int $0 ( String $1 , Object $2 ) { if ( $2 instanceof String $3 ) run ( $3 + $1 ) ;
    try ( var $4 = open ( $1 ) ) { $4 . each ( $5 -> use ( $5 ) ) ; } catch ( Exception $6 ) { log ( $6 ) ; } } }`,
};

test.each(["c", "cpp", "java"] as const)(
  "in %s, no encoder sees layout, comments or locals' names",
  async (language) => {
    const encode = async (names: string[], gap: string) => {
      const text = TEMPLATES[language].replace(/\$(\d)/g, (_, at) => names[at]).replaceAll(" ", gap);
      const graph = await graphOf(text, language);
      return ENCODERS.map((encoder) => encoder.encode(graph));
    };
    const expected = await encode(["f", "p", "q", "r", "s", "t", "u"], " ");
    // Among them are a field's name, library calls and names in the style of constants.
    const name = fc.oneof(fc.stringMatching(/^[a-z]{1,5}_?[A-Z0-9]$/), fc.constantFrom("data", "read", "free", "SIZE"));
    const names = fc.uniqueArray(name, { minLength: 7, maxLength: 7 });
    await fc.assert(
      fc.asyncProperty(names, fc.constantFrom(" ", "\r\n\t", " /* gets(x); */ "), async (chosen, gap) => {
        expect(await encode(chosen, gap)).toEqual(expected);
      }),
      { numRuns: 20, seed: 1 },
    );
  },
);

test("normalising keeps library calls and numbers, and numbers other names", async () => {
  const termsOf = async (body: string) => normalise((await graphOf(`void f(int n) { ${body} }`)).source).terms;
  const expected = await termsOf('{ int n = g("a"); } strlen(n + 1);');
  expect(await termsOf('{ int m = h("%s"); } strlen(n + 1);')).toEqual(expected);
  for (const other of ["atoi(n + 1)", "strlen(n + 2)", "strlen(k + 1)"]) {
    expect(await termsOf(`{ int n = g("a"); } ${other};`)).not.toEqual(expected);
  }
});

function edgesOf({ from, to, types }: Encoded, type: number) {
  return [...types.keys()].filter((edge) => types[edge] === type).map((edge) => `${from[edge]}>${to[edge]}`);
}

test("the joint graph has the syntax tree, both flows and the order of leaves", async () => {
  // 0 entry, 1 int n, 2 if, 3 n, 4 statement, 5 call, 6 g, 7 n, 8 exit
  const encoded = jointGraph.encode(await graphOf("void f(int n) { if (n) g(n); }"));
  expect([...encoded.statementOf]).toEqual([-1, -1, 1, 1, 2, 2, 2, 2, -1]);
  expect(edgesOf(encoded, JOINT_EDGES.syntax).sort()).toEqual(["0>1", "0>2", "2>3", "2>4", "4>5", "5>6", "5>7"]);
  expect(edgesOf(encoded, JOINT_EDGES.cfg).sort()).toEqual(["0>2", "2>4", "2>8", "4>8"]);
  expect(edgesOf(encoded, JOINT_EDGES.data).sort()).toEqual(["0>2", "0>4"]);
  expect(edgesOf(encoded, JOINT_EDGES.sequence)).toEqual(["1>3", "3>6", "6>7", "7>8"]);
});

test("the property graph has dominators and post-dominators", async () => {
  const encoded = propertyGraph.encode(await graphOf("void f(int n) { if (n) g(); h(); }"));
  expect(edgesOf(encoded, PROPERTY_EDGES.dominator)).toEqual(["0>1", "1>2", "1>3", "3>4"]);
  expect(edgesOf(encoded, PROPERTY_EDGES.postDominator)).toEqual(expect.arrayContaining(["3>1", "3>2", "4>3"]));
});

test("a slice runs both ways from its seed, and their number is bounded", async () => {
  const graph = await graphOf("void f() { int a = g(); int b = h(); int c = a + 1; use(c); free(b); idle(); }");
  const { sliceOffsets, statementOf } = sliceGraphs.encode(graph);
  const slices = Array.from(sliceOffsets.subarray(1), (end, at) =>
    [...statementOf.subarray(sliceOffsets[at], end)].filter((id) => id >= 0).map((id) => textOf(graph, id)),
  );
  expect(slices).toEqual([
    ["int a = g()", "int c = a + 1", "use(c)"],
    ["int b = h()", "free(b)"],
  ]);
  expect(sliceGraphs.encode(await graphOf(`void f() { ${"puts(1);".repeat(99)} }`)).sliceOffsets).toHaveLength(17);
});
