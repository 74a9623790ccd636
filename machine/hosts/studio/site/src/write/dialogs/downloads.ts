// The project in each of the forms that it can leave the browser in.

import type { Project } from "../../project/project";
import { button, download, element, fileStem, messageOf, sizeInWords } from "../../ui/dom";
import { type Bytes, type Files, fileOf } from "../../wasm/protocol";
import { Stopped, Tool } from "../../wasm/tool";
import { errands } from "../errands";
import { openDialog } from "./dialog";

interface Format {
  name: string;
  ending: string;
  purpose: string;
  make(files: Files, stem: string): Promise<Bytes>;
}

const compiler = Tool.of("compiler");
const exporter = Tool.of("exporter");

async function cartridgeOf(files: Files): Promise<Bytes> {
  const answer = await compiler.ask("build", { strongest: true, debug: false }, files);
  const [problem] = answer.value.problems;
  if (problem) throw new Error(problem.message);
  return fileOf(answer, "cartridge");
}

function exported(command: "page" | "floppy" | "program"): Format["make"] {
  return async (files) => fileOf(await exporter.ask(command, {}, files), "export");
}

const ZIP: Format = {
  name: "Project",
  ending: "zip",
  purpose: "Every file, for x4k and cargo on the desktop, or to open here again.",
  make: async (files, stem) => fileOf(await errands.ask("zip", stem, files), "zip"),
};

const FORMATS: Format[] = [
  {
    name: "Cartridge",
    ending: "x4k",
    purpose: "For x4k, RetroArch and the Play page. It holds the text of your source.",
    make: cartridgeOf,
  },
  {
    name: "Web page",
    ending: "html",
    purpose: "One file that plays in any browser, for your friends or itch.io.",
    make: exported("page"),
  },
  {
    name: "Floppy",
    ending: "xdf",
    purpose: "A disk image that boots on an X68000 or in its emulators.",
    make: exported("floppy"),
  },
  {
    name: "Human68k program",
    ending: "x",
    purpose: "For the X68000's own operating system.",
    make: exported("program"),
  },
  ZIP,
];

/** Returns what to tell of it. */
async function downloadAs({ ending, make }: Format, { title, files }: Project): Promise<string> {
  const stem = fileStem(title);
  const bytes = await make(files, stem);
  download(`${stem}.${ending}`, bytes);
  return `Downloaded ${stem}.${ending}, of ${sizeInWords(bytes.length)}.`;
}

export function downloadZip(project: Project): Promise<string> {
  return downloadAs(ZIP, project);
}

export function showDownloads(project: Project): void {
  const state = element("p", { class: "outcome", role: "status" });
  const choose = async (format: Format): Promise<void> => {
    state.classList.remove("bad");
    state.textContent = format === ZIP ? "" : "Packing it as small as it will go…";
    try {
      state.textContent = await downloadAs(format, project);
    } catch (error) {
      if (error instanceof Stopped) return;
      state.classList.add("bad");
      state.textContent = `It could not be made: ${messageOf(error)}`;
    }
  };
  const choices = FORMATS.map((format) =>
    button(
      "format",
      () => choose(format),
      element("code", {}, `.${format.ending}`),
      element("b", {}, format.name),
      element("span", {}, format.purpose),
    ),
  );
  const dialog = openDialog("Download", element("div", { class: "formats" }, ...choices), state);
  dialog.addEventListener("close", () => {
    compiler.stop();
    exporter.stop();
  });
}
