import type { Keys } from "../input/keyboard";
import { controlsTable, keyLegend } from "./controls";
import { budgetMeter, type CartridgeFacts } from "./cover";
import { element } from "./dom";

const CONSOLE =
  "It runs on x4k, a virtual console with an MC68000 and the X68000's video hardware, where a " +
  "cartridge may have at most 4096 bytes. Add #inspector to this page's address to open it with " +
  "the inspector.";

export function aboutContents(cartridge: CartridgeFacts, keys: Keys, notices: string): Node[] {
  return [
    element("p", { class: "x4k-description", dir: "auto" }, cartridge.label.description),
    controlsTable(cartridge.label.controls),
    keyLegend(keys),
    element("p", { class: "x4k-aside" }, CONSOLE),
    budgetMeter(cartridge),
    element("details", {}, element("summary", {}, "Licences"), element("pre", {}, notices)),
  ];
}
