import { svg } from "./dom.js";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  box: "M4 6h16v12H4z",
  check: "M12 3l8 3v6c0 4.5-3 7.5-8 9-5-1.5-8-4.5-8-9V6zM8.5 12l2.5 2.5 4.5-5",
  circle: "M12 4a8 8 0 100 16 8 8 0 000-16z",
  clock: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3 2",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  dice: "M4 7l3-3h10l3 3v10l-3 3H7l-3-3zM8.5 8.5h.01M12 12h.01M15.5 15.5h.01",
  down: "M5 9l7 7 7-7",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  edit: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  eye: "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM12 9a3 3 0 100 6 3 3 0 000-6z",
  flag: "M5 21V4M5 5h13l-3 4 3 4H5",
  forward: "M9 5l7 7-7 7",
  frame: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  hidden: "M3 3l18 18M10 5.2c7-1 12 6.8 12 6.8s-1 1.7-3 3.5M6 7c-2.5 2-4 5-4 5s6 10 14 6",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 018 0v3",
  log: "M5 6h14M5 12h14M5 18h9",
  logo: "M12 2l8 4.5v7L12 18l-8-4.5v-7zM4 6.5l8 4.5 8-4.5M12 11v7M3 18l9 4.5 9-4.5",
  map: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
  more: "M5 11a1 1 0 100 2 1 1 0 000-2zM12 11a1 1 0 100 2 1 1 0 000-2zM19 11a1 1 0 100 2 1 1 0 000-2z",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  party:
    "M9 4a3.5 3.5 0 100 7 3.5 3.5 0 000-7zM2 20c1-8 13-8 14 0M16 4.5c4 1 4 5 0 6.5M19 15q2.5 1.5 3 5",
  pause: "M8 5v14M16 5v14",
  person: "M12 3a4 4 0 100 8 4 4 0 000-8zM4 21c1-9 15-9 16 0",
  play: "M7 4l13 8-13 8z",
  plus: "M12 5v14M5 12h14",
  qr: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2M20 14v6h-6v-1",
  remove: "M12 4a8 8 0 100 16 8 8 0 000-16zM8 12h8",
  replay: "M3.5 12a8.5 8.5 0 102.8-6.3L3.5 8.5M3.5 4v4.5H8M12 8v4l3 2",
  search: "M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l5 5",
  send: "M5 12h14M13 6l6 6-6 6",
  sliders:
    "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 100 4 2 2 0 000-4zM9 15a2 2 0 100 4 2 2 0 000-4z",
  undo: "M8 4L3 9l5 5M3 9h11a6 6 0 010 12h-4",
  up: "M5 15l7-7 7 7",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const props = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true };
  return svg("svg", props, svg("path", { d: PATHS[name] }));
}
