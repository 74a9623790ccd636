// Keys by their place on the keyboard, with the characters that they type.

import type { InputSink } from "../protocol";

/** The bits that each key holds on the two pads, by `KeyboardEvent.code`. It has every known key. */
type KeyBindings = Map<string, [number, number]>;

export interface Keys {
  bindings: KeyBindings;
  /** What the user's layout prints on each key, as far as that is known. */
  caps: Map<string, string>;
}

interface LayoutNavigator {
  keyboard?: { getLayoutMap(): Promise<Map<string, string>> };
}

/** Only Chromium tells, and not in an iframe. */
export async function keyCaps(): Promise<Keys["caps"]> {
  const layout = await (navigator as LayoutNavigator).keyboard
    ?.getLayoutMap()
    .catch(() => undefined);
  return new Map([...(layout ?? [])].filter(([, cap]) => isOneCharacter(cap)));
}

function isOneCharacter(text: string): boolean {
  return /^\P{Surrogate}$/u.test(text);
}

/** With Ctrl, Alt or Meta a key is a shortcut of the browser's, unless that is a pad's button. */
function isForBrowser(event: KeyboardEvent, bindings: KeyBindings): boolean {
  const modifies = (name: string): boolean =>
    event.getModifierState(name) &&
    event.key !== name &&
    !["Left", "Right"].some((side) => bindings.get(name + side)?.some(Boolean));
  const isShortcut =
    ["Control", "Alt", "Meta"].some(modifies) && !event.getModifierState("AltGraph");
  // Tab is Select, so this is the way out for those who have no mouse.
  return isShortcut || (event.code === "Tab" && event.shiftKey);
}

/** Takes the keys that the player knows, and only while the focus is within `element`. */
export function listenToKeys(element: HTMLElement, keys: Keys, send: InputSink): void {
  const held = new Set<string>();
  const release = (code: string): void => {
    if (held.delete(code)) send({ key_up: code });
  };
  // A phone's keyboard gives Enter and Backspace a name but no place.
  const codeOf = (event: KeyboardEvent): string => event.code || event.key;

  element.addEventListener("keydown", (event) => {
    const code = codeOf(event);
    if (event.isComposing || !keys.bindings.has(code) || isForBrowser(event, keys.bindings)) return;
    event.preventDefault();
    held.add(code);
    const text = isOneCharacter(event.key) ? event.key : null;
    send({ key_down: { code, text, repeat: event.repeat } });
  });
  element.addEventListener("keyup", (event) => {
    // macOS reports no release of a key while Meta is down.
    if (event.key === "Meta") held.forEach(release);
    else release(codeOf(event));
  });
  element.addEventListener("focusout", () => held.forEach(release));
}
