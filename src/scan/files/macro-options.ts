/** As after a compiler's `-D`: `NAME`, `NAME=value` or `NAME(x)=value`. */
export const DEFINITION: RegExp = /^[A-Za-z_$][\w$]*(\([^()]*\))?(=.*)?$/;
export const MACRO_NAME: RegExp = /^[A-Za-z_$][\w$]*$/;

export function nameDefinedBy(definition: string): string {
  return definition.split(/[=(]/)[0];
}
