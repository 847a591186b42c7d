import type { z } from "zod";
import { UserError } from "../../base/errors.js";
import { spellingErrors } from "../../base/spelling.js";

export function checkVersion(stored: unknown, path: string, newest: number = 1): void {
  const version = Object(stored).schemaVersion;
  if (typeof version === "number" && version > newest) {
    throw new UserError(`${path} has version ${version}, which needs a newer vulnlens`);
  }
}

/** `kind` is what the file should be, such as "a valid config file". */
export function validate<Value>(schema: z.ZodType<Value>, stored: unknown, path: string, kind: string): Value {
  checkVersion(stored, path);
  const checked = schema.safeParse(stored, { error: spellingErrors });
  if (checked.success) return checked.data;
  throw new UserError(`${path} is not ${kind}: ${describeIssue(checked.error.issues[0])}`);
}

export function describeIssue({ path, message }: z.core.$ZodIssue): string {
  return path.length > 0 ? `${path.join(".")}: ${message}` : message;
}
