// One mode, explained.

import { element, table } from "../ui/dom";
import type { Mode } from "../wasm/protocol";
import { raster, signal } from "./diagram";

export function hex(value: number, digits: number): string {
  return `$${value.toString(16).toUpperCase().padStart(digits, "0")}`;
}

function facts({ decoded }: Mode): HTMLElement {
  const { h_khz, v_hz, dot_clock_hz, scan, monitor, sprite_mode: sprites } = decoded;
  const entries: [string, string][] = [
    ["Line rate", `${h_khz.toFixed(3)} kHz`],
    ["Refresh", `${v_hz.toFixed(3)} Hz`],
    ["Dot clock", `${(dot_clock_hz / 1e6).toFixed(3)} MHz`],
    ["Scan", scan],
    ["Monitor", monitor ?? "none"],
    ["Sprites and BG", sprites ? "yes" : "no"],
  ];
  const pairs = entries.map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value)),
  );
  return element("dl", { class: "facts" }, ...pairs);
}

export function overview(mode: Mode, remarks: string[]): HTMLElement[] {
  const findings = mode.decoded.findings.map(({ severity, message, fix }) =>
    element("li", { class: severity }, element("b", {}, message), element("span", {}, fix)),
  );
  const notes = remarks.map((remark) => element("li", {}, element("b", {}, remark)));
  return [
    element("ul", { class: "findings" }, ...notes, ...findings),
    element("div", { class: "pair overview" }, raster(mode), facts(mode)),
    element("div", { class: "pair" }, signal("Line", mode.line), signal("Field", mode.field)),
  ];
}

export function registerTable({ registers, decoded: { sprite_mode: sprites } }: Mode): Node[] {
  const rows = registers.map(({ name, address, bytes, value, meaning }) => [
    name,
    hex(address, 6),
    hex(value, 2 * bytes),
    String(value),
    meaning,
  ]);
  const controller = sprites
    ? `Sprite controller: H-TOTAL ${sprites.h_total}, H-DISP ${sprites.h_disp}, ` +
      `V-DISP ${sprites.v_disp}, RES ${hex(sprites.resolution, 2)}`
    : "";
  return [
    table(["Register", "Address", "Hex", "Value", "Meaning"], rows),
    element("p", { class: "aside" }, controller),
  ];
}
