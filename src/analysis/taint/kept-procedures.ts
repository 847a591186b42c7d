import type { Procedure } from "../ir/instructions.js";
import type { JavaDefinition } from "../ir/java/definitions.js";
import type { Recorded } from "../project/java/recorder.js";

type Generation = Map<JavaDefinition, Recorded<Procedure>>;

/** The instructions of the functions that were used last. When half its room is filled, the older half is dropped. */
export class KeptProcedures {
  private newer: Generation = new Map();
  private older: Generation = new Map();
  private tokens = 0;

  constructor(private readonly mostTokens: number) {}

  get(definition: JavaDefinition): Recorded<Procedure> | undefined {
    return this.newer.get(definition) ?? this.older.get(definition);
  }

  keep(definition: JavaDefinition, procedure: Recorded<Procedure>): void {
    if (this.newer.has(definition)) return;
    if (2 * this.tokens > this.mostTokens) [this.older, this.newer, this.tokens] = [this.newer, new Map(), 0];
    this.newer.set(definition, procedure);
    this.tokens += definition.size;
  }
}
