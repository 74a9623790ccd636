import { MAX_LINK_LENGTH, toLink } from "../../project/link";
import type { Project } from "../../project/project";
import { copyButton } from "../../ui/copy";
import { button, element } from "../../ui/dom";
import { openDialog } from "./dialog";
import { showDownloads } from "./downloads";

export async function showLink(project: Project): Promise<void> {
  const url = new URL(`#share=${await toLink(project.files)}`, location.href).href;
  const length = url.length.toLocaleString("en");
  if (url.length > MAX_LINK_LENGTH) {
    const words =
      `This project would need a link of ${length} characters, and the limit is ` +
      `${MAX_LINK_LENGTH.toLocaleString("en")}. Send it as a zip or a web page instead.`;
    const instead = (): void => {
      dialog.close();
      showDownloads(project);
    };
    const dialog = openDialog(
      "Share",
      element("p", {}, words),
      element("div", { class: "row" }, button("button primary", instead, "Download…")),
    );
    return;
  }
  const link = element("code", { class: "link" }, url);
  const copy = copyButton("Copy the link", link);
  copy.classList.add("primary");
  const words =
    "The whole project is inside this link, as it is now. Nothing is uploaded, and whoever " +
    "opens it gets a copy of their own.";
  const foot = element(
    "div",
    { class: "row" },
    copy,
    element("span", { class: "aside" }, `${length} characters`),
  );
  openDialog("Share", element("p", {}, words), link, foot);
  copy.focus();
}
