import type { GraphNode } from "../../code/graph/types.js";
import { isStatement } from "../../code/graph/types.js";
import { type Encoded, NO_STATEMENT } from "./encoded.js";
import type { Term } from "./terms.js";

/** An encoded function that word vectors can be trained on. */
export interface WithText extends Encoded {
  /** Its terms as running text. */
  readonly text: Int32Array;
}

/** Collects an encoder's nodes and edges. */
export class GraphBuilder {
  private readonly statementOf: number[] = [];
  private readonly terms: Term[] = [];
  private readonly termOffsets: number[] = [0];
  private readonly from: number[] = [];
  private readonly to: number[] = [];
  private readonly types: number[] = [];

  get nodes(): number {
    return this.statementOf.length;
  }

  /** Adds a node that counts toward `statement`, and returns its number. */
  addNode(statement: GraphNode, terms: readonly Term[]): number {
    for (const term of terms) this.terms.push(term);
    this.termOffsets.push(this.terms.length);
    return this.statementOf.push(isStatement(statement) ? statement.id : NO_STATEMENT) - 1;
  }

  addEdge(from: number, to: number, type: number): void {
    this.from.push(from);
    this.to.push(to);
    this.types.push(type);
  }

  finish(): Encoded {
    return {
      statementOf: new Int32Array(this.statementOf),
      terms: new Int32Array(this.terms),
      termOffsets: new Int32Array(this.termOffsets),
      from: new Int32Array(this.from),
      to: new Int32Array(this.to),
      types: new Int32Array(this.types),
    };
  }
}
