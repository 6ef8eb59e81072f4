/** @import { Table } from "./table.js" */
/** @import { ShownPreview } from "./wire.js" */
import { unlessRefusal } from "./table.js";

/** @type {WeakMap<Table, {asked: number, answered: number, shown: ShownPreview | null}>} */
const known = new WeakMap();

/**
 * The preview that the GM is showing, in brief and as last heard. The server is asked again only
 * while one is on show, or when a new entry has shown one.
 * @param {Table} table @param {() => void} changed called when an answer has come
 */
export function previewOnShow(table, changed) {
  const heard = known.get(table) ?? { asked: 0, answered: 0, shown: null };
  known.set(table, heard);
  const { cards } = table.log;
  const last = cards.at(-1)?.seq ?? 0;
  const news = cards.some(
    ({ seq, events }) => seq > heard.answered && events[0]?.type === "preview_shown",
  );
  if (last !== heard.asked && (heard.shown || news)) {
    heard.asked = last;
    table.query({ type: "shown_preview", brief: true }).then((shown) => {
      if (heard.asked !== last) return;
      Object.assign(heard, { answered: last, shown: shown.entry ? shown : null });
      changed();
    }, unlessRefusal);
  }
  return heard.shown;
}
