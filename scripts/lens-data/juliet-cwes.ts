/** Juliet's CWEs that count as one of ours, both in training and when a scan is measured. */
export const JULIET_ALIASES: Readonly<Record<number, number>> = {
  23: 22,
  36: 22,
  80: 79,
  81: 79,
  83: 79,
  338: 330,
  126: 125,
  127: 125,
};
