export interface Progress {
  readonly stage: string;
  /** In this run, without what an earlier one finished. */
  readonly done: number;
  readonly total?: number;
  /** What the calling thread is at. */
  readonly detail?: string;
}
