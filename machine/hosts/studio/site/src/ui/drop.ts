// Files that are dropped on the window or chosen in a picker.

import { element } from "./dom";

/** The player takes these itself, when they are dropped on it. */
const PLAYERS = /\.(sav|x4s|x4r)$/i;

/** The body has the class `dropping` while files are held over it. */
export function acceptDrops(take: (files: File[]) => void): void {
  const hasFiles = (event: DragEvent): boolean =>
    event.dataTransfer?.types.includes("Files") ?? false;
  const { classList } = document.body;
  const onOver = (event: DragEvent): void => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    classList.add("dropping");
  };
  const onDrop = (event: DragEvent): void => {
    classList.remove("dropping");
    const files = [...(event.dataTransfer?.files ?? [])];
    const isOnPlayer = event.target instanceof Element && event.target.closest(".x4k");
    if (files.length === 0 || (isOnPlayer && files.every(({ name }) => PLAYERS.test(name)))) return;
    event.preventDefault();
    event.stopPropagation();
    take(files);
  };
  addEventListener("dragover", onOver, { capture: true });
  addEventListener("drop", onDrop, { capture: true });
  addEventListener("dragleave", (event) => event.relatedTarget || classList.remove("dropping"));
}

export function pickFiles(attributes: Record<string, string>, take: (files: File[]) => void): void {
  const input = element("input", { type: "file", ...attributes });
  input.addEventListener("change", () => take([...(input.files ?? [])]));
  input.click();
}
