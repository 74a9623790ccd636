import { element, messageOf } from "../../ui/dom";
import { openDialog } from "./dialog";

/** `take` throws to refuse a path, or returns what to do once the dialog has closed. */
export function askForPath(
  title: string,
  value: string,
  verb: string,
  take: (path: string) => () => void,
): void {
  const input = element("input", { value, spellcheck: "false", autocapitalize: "off" });
  const problem = element("p", { class: "bad", role: "alert" });
  const form = element(
    "form",
    { class: "path-form" },
    element("label", { class: "field" }, "Path in the project", input),
    element("button", { class: "button primary" }, verb),
    problem,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    try {
      const then = take(input.value.trim());
      dialog.close();
      then();
    } catch (error) {
      problem.textContent = messageOf(error);
    }
  });
  const dialog = openDialog(title, form);
  input.focus();
  const start = value.lastIndexOf("/") + 1;
  input.setSelectionRange(start, Math.max(start, value.lastIndexOf(".")));
}
