/** A fault in what the user gave us. Its message is one line that names the cause, and is shown without a stack. */
export class UserError extends Error {
  override readonly name: string = "UserError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
