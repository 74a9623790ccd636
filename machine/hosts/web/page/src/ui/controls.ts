// A game's controls, and the keys that stand for the pad.

import type { Keys } from "../input/keyboard";
import { PAD } from "../protocol";
import { element } from "./dom";

const ARROWS: Record<string, string> = {
  ArrowLeft: "←",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowRight: "→",
};
const GROUPS = [
  ["Stick", [PAD.left, PAD.up, PAD.down, PAD.right]],
  ["A", [PAD.a]],
  ["B", [PAD.b]],
  ["Start", [PAD.start]],
  ["Select", [PAD.select]],
] as const;

/** A line that has a colon or a run of spaces is set in two columns. */
export function controlsTable(controls: string): HTMLElement {
  const lines = controls.split("\n").filter((line) => line.trim());
  const cells = lines.flatMap((line) => {
    const [, control, action] = line.trim().match(/^(.+?)(?::\s+|\s{2,}|\t)(.+)$/) ?? [];
    if (!control || !action) return [element("dd", { class: "x4k-wide" }, line)];
    return [element("dt", {}, control), element("dd", {}, action)];
  });
  return element("dl", { class: "x4k-controls" }, ...cells);
}

export function keyLegend({ bindings, caps }: Keys): HTMLElement {
  const cap = (bit: number): HTMLElement[] => {
    const code = [...bindings].find(([, pads]) => pads[0] & bit)?.[0];
    if (!code) return [];
    const letter = caps.get(code)?.toUpperCase();
    return [element("kbd", {}, ARROWS[code] ?? letter ?? code.replace(/^(Key|Digit)/, ""))];
  };
  const groups = GROUPS.map(([name, bits]) =>
    element("li", {}, element("span", {}, ...bits.flatMap(cap)), name),
  );
  return element("ul", { class: "x4k-legend", "aria-label": "Keys" }, ...groups);
}
