import { button } from "./dom";

const MILLISECONDS = 2000;

/** Copies the text that `source` shows. Where the browser will not, it is left selected. */
export function copyButton(label: string, source: HTMLElement): HTMLButtonElement {
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      made.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(source);
      made.textContent = "Press Ctrl+C";
    }
    setTimeout(() => made.replaceChildren(label), MILLISECONDS);
  };
  const made = button("button", copy, label);
  made.setAttribute("aria-live", "polite");
  return made;
}
