// What a person changed in a sheet's form, as `edit_character` takes it.

/** @import { Description, Fields, Json } from "../connection/wire.js" */
import { resolve } from "./schema.js";

/**
 * The fields that were edited, as they are now and as they were. Of a table such as the skills,
 * only the rows that were edited are there.
 * @param {Description} game
 * @param {Fields} stored the sheet that the form was filled from
 * @param {Fields} untouched what the form read at first, with defaults that the sheet leaves out
 * @param {Fields} typed what it reads now
 */
export function sheetEdits(game, stored, untouched, typed) {
  const { properties = {} } = resolve(game, game.sheet);
  /** @type {{sheet: Fields, was: Fields}} */
  const edits = { sheet: {}, was: {} };
  for (const [field, value] of Object.entries(typed)) {
    if (same(value, untouched[field])) continue;
    const shape = resolve(game, properties[field] ?? {});
    const was = stored[field];
    const now = edited(was, untouched[field], value) ?? (shape.nullable ? null : shape.default);
    const hasRows = !shape.properties && isRecord(was) && isRecord(now);
    edits.sheet[field] = hasRows ? rowsNotIn(was, now) : now;
    edits.was[field] = hasRows ? rowsNotIn(now, was) : was;
  }
  return edits;
}

/** A sheet as it would be with some edits.
 * @param {Fields} stored @param {{sheet: Fields, was: Fields | null}} edits @returns {Fields} */
export function withEdits(stored, { sheet, was }) {
  const fields = Object.entries(sheet).map(([field, now]) => {
    const [old, replaced] = [stored[field], was?.[field]];
    if (![old, replaced, now].every(isRecord)) return [field, now];
    const kept = Object.entries(old).filter(
      ([key]) => Object.hasOwn(now, key) || !Object.hasOwn(replaced, key),
    );
    return [field, { ...Object.fromEntries(kept), ...now }];
  });
  return { ...stored, ...Object.fromEntries(fields) };
}

/** @param {Json} one @param {Json} other */
export function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** A stored value, changed only where its form was.
 * @param {Json} stored @param {Json} untouched @param {Json} typed @returns {Json} */
function edited(stored, untouched, typed) {
  if (same(untouched, typed)) return stored;
  if (![stored, untouched, typed].every(isRecord)) return typed;
  const keys = Object.keys({ ...stored, ...typed });
  const entries = keys.map((key) => [
    key,
    edited(own(stored, key), own(untouched, key), own(typed, key)),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** @param {Fields} other @param {Fields} rows */
function rowsNotIn(other, rows) {
  return Object.fromEntries(
    Object.entries(rows).filter(([key, value]) => !same(value, own(other, key))),
  );
}

/** A row may be called "constructor". @param {Fields} record @param {string} key */
function own(record, key) {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** @param {Json} value */
function isRecord(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
