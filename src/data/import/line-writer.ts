import { closeSync, fsyncSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const BUFFER_LENGTH = 1 << 18;

/** Appends lines to several files of one folder. A file exists only once it has a line. */
export class LineWriter {
  private readonly files = new Map<string, { readonly descriptor: number; pending: string }>();

  constructor(private readonly folder: string) {}

  get names(): string[] {
    return [...this.files.keys()].sort();
  }

  write(name: string, line: string): void {
    const file = this.files.get(name) ?? { descriptor: openSync(join(this.folder, name), "wx"), pending: "" };
    this.files.set(name, file);
    file.pending += `${line}\n`;
    if (file.pending.length >= BUFFER_LENGTH) this.drain(name);
  }

  /** Hands a file's lines to the system, so that it can be read. */
  drain(name: string): void {
    const file = this.files.get(name);
    if (!file) return;
    writeFileSync(file.descriptor, file.pending);
    file.pending = "";
  }

  /** Puts every line safely on disk. */
  sync(): void {
    for (const [name, { descriptor }] of this.files) {
      this.drain(name);
      fsyncSync(descriptor);
    }
  }

  close(): void {
    for (const { descriptor } of this.files.values()) closeSync(descriptor);
  }
}
