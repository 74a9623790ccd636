import { button, element } from "./dom";
import { icon } from "./icons";
import "./dialog.css";

/** Shows a modal dialog within `parent`, and removes it when it closes. */
export function showDialog(
  parent: HTMLElement,
  title: string,
  contents: Node[],
): HTMLDialogElement {
  const close = button("x4k-tool", () => dialog.close(), icon("close"));
  close.setAttribute("aria-label", "Close");
  const dialog = element(
    "dialog",
    { class: "x4k-dialog", "aria-label": title, tabindex: "-1" },
    element("header", {}, element("h2", { dir: "auto" }, title), close),
    element("div", {}, ...contents),
  );
  // Only the backdrop has the dialog itself for a target.
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  parent.appendChild(dialog).showModal();
  dialog.focus();
  return dialog;
}
