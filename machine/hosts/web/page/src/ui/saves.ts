// The dialog in which records and states are downloaded and loaded.

import type { Files, StoredFile } from "../files";
import { button, download, element } from "./dom";

export const NOT_KEPT =
  "This browser is not keeping your records. Download them under Saves before you leave.";

/** Each pattern of the player's file names, and what such a file is. */
const KINDS: [RegExp, string][] = [
  [/^saves\/.*\.sav$/, "Records"],
  [/^saves\/.*\.previous(\d*)$/, "Earlier records $1"],
  [/^states\/.*-(\d+)\.x4s$/, "State $1"],
];

export interface SaveActions {
  downloadState(): void;
  load(file: File): void;
}

function row(name: string, remark: string, onDownload: () => void): HTMLElement {
  const action = button("x4k-action", onDownload, "Download");
  action.setAttribute("aria-label", `Download ${name}`);
  return element("li", {}, element("b", {}, name), element("span", {}, remark), action);
}

function rowOf({ name, bytes, time }: StoredFile, kind: string): HTMLElement {
  const when = new Date(time).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  // The desktop's name for it, so that it can go straight into that folder.
  const fileName = name.replace(/^.*\//, "").replace(/\.previous\d*$/, "$&.sav");
  return row(kind.trim(), when, () => download(fileName, bytes));
}

export function savesContents(files: Files, actions: SaveActions): Node[] {
  const all = files.all().sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const rows = KINDS.flatMap(([pattern, kind]) =>
    all
      .filter(({ name }) => pattern.test(name))
      .map((file) => rowOf(file, file.name.replace(pattern, kind))),
  );
  // It has no `accept`, as phones would then grey out these unknown endings.
  const picker = element("input", { type: "file", hidden: "" });
  picker.addEventListener("change", () => picker.files?.[0] && actions.load(picker.files[0]));
  return [
    files.isKept
      ? element("p", { class: "x4k-aside" }, "Records and states are kept in this browser.")
      : element("p", { class: "x4k-warning" }, NOT_KEPT),
    element(
      "ul",
      { class: "x4k-files" },
      ...rows,
      row("This moment", "as a state", actions.downloadState),
    ),
    button("x4k-action", () => picker.click(), "Load a file…"),
    picker,
    element(
      "p",
      { class: "x4k-aside" },
      "Records (.sav), a state (.x4s) or a replay (.x4r), from this page or from x4k on a desktop. " +
        "You can also drop one on the game.",
    ),
  ];
}
