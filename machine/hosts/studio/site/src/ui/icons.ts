// Line drawings on a grid of 24, in the manner of the player's.

import { lineDrawing } from "../../../../web/page/src/ui/icons";

const PATHS = {
  play: "M8 5v14l11-7z",
  stop: "M7 7h10v10H7z",
  add: "M12 5v14M5 12h14",
  upload: "M12 15V4M8 8l4-4 4 4M5 15v5h14v-5",
  download: "M12 4v11M8 11l4 4 4-4M5 15v5h14v-5",
  rename: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  remove: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  close: "M6 6l12 12M18 6L6 18",
  code: "M9 7l-5 5 5 5M15 7l5 5-5 5",
  text: "M6 7h12M6 12h12M6 17h7",
  picture: "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 4",
  map: "M4 5h16v14H4zM4 12h16M9.3 5v14M14.7 5v14",
  tune: "M9 17V6l10-2v11M9 17a2.5 2.5 0 1 1-.01-.1M19 15a2.5 2.5 0 1 1-.01-.1",
  recording: "M4 11v2M8 8v8M12 4v16M16 9v6M20 11v2",
  data: "M6 3h8l4 4v14H6zM14 3v4h4",
  folder: "M3 6h7l2 2h9v11H3z",
  link: "M10 14l4-4M11 7l1.5-1.5a4.2 4.2 0 0 1 6 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 0 1-6-6L7 11",
  help: "M12 3a9 9 0 1 0 .01 0zM9.5 9.5a2.5 2.5 0 1 1 3.8 2.1c-.8.5-1.3 1-1.3 1.9M12 16.5h.01",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  return lineDrawing(PATHS[name]);
}
