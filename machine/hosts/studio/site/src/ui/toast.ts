// Short messages at the foot of the window.

import { button, byId, element, iconButton, messageOf } from "./dom";

const MILLISECONDS = 8000;
const MAX_SHOWN = 3;

function show(toast: HTMLElement): void {
  const list = byId("toasts");
  list.append(toast);
  toast.append(iconButton("close", "Dismiss", () => toast.remove()));
  if (list.childElementCount > MAX_SHOWN) list.firstElementChild?.remove();
}

/** One that can be undone stays until it is dismissed, or until newer ones push it out. */
export function tell(text: string, undo?: () => void): void {
  const toast = element("div", { class: "toast" }, element("p", {}, text));
  if (undo) {
    const onClick = (): void => {
      toast.remove();
      undo();
    };
    toast.append(button("button", onClick, "Undo"));
  } else {
    setTimeout(() => toast.remove(), MILLISECONDS);
  }
  show(toast);
}

/** For `catch`. */
export function complain(what: string): (error: unknown) => void {
  return (error) => {
    const text = element("p", {}, `${what}: ${messageOf(error)}`);
    show(element("div", { class: "toast bad", role: "alert" }, text));
  };
}

export function clearToasts(): void {
  byId("toasts").replaceChildren();
}
