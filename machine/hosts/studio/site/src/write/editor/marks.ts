// What a build says about a file's lines: its errors, and their bytes in the gutter.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import {
  type EditorState,
  RangeSet,
  StateEffect,
  StateField,
  type Text,
  type TransactionSpec,
} from "@codemirror/state";
import { GutterMarker, gutter } from "@codemirror/view";
import { element } from "../../ui/dom";
import type { Problem, Report } from "../../wasm/protocol";

/** A line of this many stored bytes gets the whole of the gutter's bar. */
const HEAVY_LINE = 48;

class Cost extends GutterMarker {
  constructor(
    readonly stored: number,
    readonly raw: number,
  ) {
    super();
  }

  override eq(other: Cost): boolean {
    return other.stored === this.stored && other.raw === this.raw;
  }

  override toDOM(): Node {
    const title = `${this.stored.toFixed(1)} bytes stored, ${this.raw} unpacked`;
    const made = element("span", { title }, this.stored < 0.5 ? "·" : this.stored.toFixed(0));
    made.style.setProperty("--weight", String(Math.min(1, this.stored / HEAVY_LINE)));
    return made;
  }
}

const setCosts = StateEffect.define<RangeSet<Cost>>();

const costs = StateField.define<RangeSet<Cost>>({
  create: () => RangeSet.empty,
  update: (old, { effects, changes }) =>
    effects.find((effect) => effect.is(setCosts))?.value ?? old.map(changes),
});

export const costGutter = [
  costs,
  gutter({ class: "cm-costs", markers: ({ state }) => state.field(costs) }),
];

/** A problem's line counts from 1, and its column in characters from 1. */
export function positionOf(doc: Text, line: number, column: number): number {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return from + [...text].slice(0, Math.max(column - 1, 0)).join("").length;
}

function diagnosticOf(doc: Text, { message, help, line, column, report }: Problem): Diagnostic {
  const from = positionOf(doc, line, column);
  // Only the report says where the error ends, and what its label is.
  const [, carets = "^", label] = /^ +\|\s+(\^+) ?(.*)$/m.exec(report) ?? [];
  const to = positionOf(doc, line, column + carets.length);
  const lines = [message, label, help && `help: ${help}`];
  return { from, to, severity: "error", message: lines.filter(Boolean).join("\n") };
}

/** A build that has failed leaves the last costs where they are. */
export function marksFor(state: EditorState, path: string, report: Report): TransactionSpec[] {
  const { doc } = state;
  const problems = report.problems.filter(({ file, line }) => file === path && line > 0);
  const underlines = setDiagnostics(
    state,
    problems.map((problem) => diagnosticOf(doc, problem)),
  );
  if (!report.size) return [underlines];
  const lines = report.size.lines.filter(({ file }) => file === path);
  const markers = lines.map(({ line, packed, raw }) =>
    new Cost(packed, raw).range(positionOf(doc, line, 1)),
  );
  return [underlines, { effects: setCosts.of(RangeSet.of(markers, true)) }];
}
