// Line drawings on a grid of 24.

const PATHS = {
  play: "M8 5v14l11-7z",
  menu: "M4 7h16M4 12h16M4 17h16",
  rewind: "M11 7v10l-7-5zM20 7v10l-7-5z",
  saves: "M5 4h11l3 3v13H5zM9 4v4h5M8 20v-7h8v7",
  keyboard: "M3 7h18v11H3zM7 11h.1M10.3 11h.1M13.6 11h.1M17 11h.1M8 14.5h8",
  pad: "M9.5 4h5v5.5H20v5h-5.5V20h-5v-5.5H4v-5h5.5z",
  inspector: "M7 7h10v10H7zM10 3v4M14 3v4M10 17v4M14 17v4M3 10h4M3 14h4M17 10h4M17 14h4",
  sound: "M4 10v4h3l5 4V6l-5 4zM16 9.5a3.5 3.5 0 0 1 0 5M18.5 7a7 7 0 0 1 0 10",
  silence: "M4 10v4h3l5 4V6l-5 4zM16 9.5l5 5M21 9.5l-5 5",
  fullscreen: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  about: "M12 3a9 9 0 1 0 .01 0zM12 11v5M12 8h.01",
  close: "M6 6l12 12M18 6L6 18",
};

export type IconName = keyof typeof PATHS;

const SVG = "http://www.w3.org/2000/svg";

export function icon(name: IconName): SVGElement {
  return lineDrawing(PATHS[name]);
}

export function lineDrawing(path: string): SVGElement {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", path);
  return svg;
}
