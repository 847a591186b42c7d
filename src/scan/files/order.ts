/** By code unit, so that no locale changes a report. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
