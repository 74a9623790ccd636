// An unseen field that calls up a phone's keyboard, and passes on what is typed into it.

import type { InputSink } from "../protocol";
import { element } from "../ui/dom";

/** Something must be there for Backspace to delete. */
const FILLER = " ".repeat(32);

export function createTextField(send: InputSink): HTMLInputElement {
  const field = element("input", {
    class: "x4k-text-field",
    "aria-label": "Type to the game",
    autocapitalize: "none",
    autocomplete: "off",
    autocorrect: "off",
    spellcheck: "false",
    tabindex: "-1",
  });
  let before: string[] = [];
  field.addEventListener("focus", () => {
    field.value = FILLER;
    before = [...FILLER];
  });
  // Such keyboards rewrite whole words, so the change is found by comparing.
  field.addEventListener("input", () => {
    const after = [...field.value.replace(/\p{Surrogate}/gu, "")];
    let same = 0;
    while (same < after.length && after[same] === before[same]) same++;
    for (const text of [..."\b".repeat(before.length - same), ...after.slice(same)]) send({ text });
    before = after;
  });
  return field;
}
