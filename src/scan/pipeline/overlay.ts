import { Project } from "../../facts/project.js";
import type { ProjectIndex } from "../../facts/project-index.js";

/** Texts that stand in for files on disk. They lie in shared memory, so every thread reads the one copy. */
export interface Overlay {
  readonly bytes: Uint8Array;
  /** By path from the root. */
  readonly spans: ReadonlyMap<string, readonly [start: number, end: number]>;
}

export function overlayOf(texts: ReadonlyMap<string, string>): Overlay {
  const size = [...texts.values()].reduce((sum, text) => sum + Buffer.byteLength(text), 0);
  const bytes = Buffer.from(new SharedArrayBuffer(size));
  const spans = new Map<string, [number, number]>();
  let end = 0;
  for (const [path, text] of texts) {
    const start = end;
    end += bytes.write(text, start);
    spans.set(path, [start, end]);
  }
  return { bytes, spans };
}

export class OverlaidProject extends Project {
  constructor(
    index: ProjectIndex,
    private readonly overlay: Overlay,
  ) {
    super(index);
  }

  override text(file: number): string | undefined {
    const span = this.overlay.spans.get(this.pathOf(file));
    return span ? Buffer.from(this.overlay.bytes.subarray(...span)).toString() : super.text(file);
  }
}
