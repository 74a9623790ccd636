// Where the bytes went, as `x4k size` says it.

import { button, element, sizeInWords, table } from "../../ui/dom";
import type { SizeReport } from "../../wasm/protocol";
import type { GoTo } from "../status";

const MAX_ROWS = 25;

function costs(heading: string, rows: [packed: number, what: Node][]): HTMLElement {
  const greatest = rows[0]?.[0] ?? 1;
  const cells = rows.slice(0, MAX_ROWS).map(([packed, what]) => {
    const cost = element("span", { class: "cost" }, packed.toFixed(0));
    cost.style.setProperty("--weight", String(packed / greatest));
    return [cost, what];
  });
  return table(["Bytes", heading], cells);
}

export function describeSize(size: SizeReport, goTo: GoTo): Node[] {
  const { stored, raw, assets, items, lines } = size;
  const summary =
    `${stored} bytes stored, ${raw} unpacked, and ${sizeInWords(assets)} of assets, which are ` +
    "outside the budget. A download is packed harder, and is about 2% smaller.";
  const link = ({ file, line, text }: SizeReport["lines"][number]): Node => {
    const place = element("span", { class: "place" }, `${file}:${line}`);
    return button("line", () => goTo(file, line, 1), element("code", {}, text), place);
  };
  return [
    element("p", { class: "aside" }, summary),
    costs(
      "Function or constant",
      items.map(({ packed, name }) => [packed, element("code", {}, name)]),
    ),
    costs(
      "Line",
      lines.slice(0, MAX_ROWS).map((line) => [line.packed, link(line)]),
    ),
  ];
}
