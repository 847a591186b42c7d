import { VERDICTS } from "../../../scan/findings/marks-format.js";
import type { Mark } from "../../../scan/types.js";
import { sentenceCase } from "../../common/cwe.js";
import type { Row } from "./data.js";
import { button, element } from "./dom.js";
import type { Marks } from "./marks.js";

export interface BarActions {
  close(): void;
  walk(by: 1 | -1): void;
  mark(mark: Mark | undefined): void;
}

/** What stays at the top of the window: the way along the path, and the finding's mark and note. */
export class Bar {
  readonly root: HTMLElement;
  readonly note: HTMLTextAreaElement = element("textarea", {
    id: "note",
    rows: 1,
    "aria-label": "Note",
  }) as HTMLTextAreaElement;
  private readonly place: HTMLElement = element("span", { id: "place", role: "status" });
  private readonly verdicts: readonly HTMLElement[];

  constructor(
    private readonly row: Row,
    private readonly marks: Marks,
    private readonly steps: number,
    { close, walk, mark }: BarActions,
  ) {
    this.verdicts = VERDICTS.map((verdict) =>
      button(
        () => mark(marks.of(row)?.verdict === verdict ? undefined : { ...marks.of(row), verdict }),
        { class: `verdict ${verdict}`, "aria-keyshortcuts": verdict[0] },
        sentenceCase(verdict),
      ),
    );
    this.note.addEventListener("input", () => {
      const verdict = marks.of(row)?.verdict;
      if (verdict) mark({ verdict, note: this.note.value.trim() || undefined });
    });
    const walker = [
      button(() => walk(-1), { "aria-label": "Previous step", "aria-keyshortcuts": "p" }, "‹"),
      this.place,
      button(() => walk(1), { "aria-label": "Next step", "aria-keyshortcuts": "n" }, "›"),
    ];
    this.root = element(
      "div",
      { class: "bar" },
      button(close, { id: "close" }, "‹ Findings"),
      steps > 0 && element("span", { class: "walker" }, ...walker),
      ...(marks.canMark(row)
        ? [element("span", { role: "group", "aria-label": "Mark" }, ...this.verdicts), this.note]
        : []),
    );
    this.showStep(-1);
    this.showMark();
  }

  showStep(step: number): void {
    this.place.textContent =
      step < 0 ? `${this.steps} step${this.steps === 1 ? "" : "s"}` : `${step + 1} of ${this.steps}`;
  }

  showMark(): void {
    const { verdict, note = "" } = this.marks.of(this.row) ?? {};
    for (const [at, each] of this.verdicts.entries()) each.ariaPressed = String(VERDICTS[at] === verdict);
    if (this.note.value.trim() !== note) this.note.value = note;
    this.note.disabled = !verdict;
    this.note.placeholder = verdict ? "Note" : "Mark it to add a note";
  }
}
