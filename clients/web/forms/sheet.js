// A sheet's form. The server reviews it as it is filled in, and each finding goes beside its field.

/** @import { Fields, Finding, SheetReview } from "../connection/wire.js" */
/** @import { Setting } from "./fields.js" */
/** @import { Field } from "./inputs.js" */
import { Refusal } from "../connection/socket.js";
import { unlessRefusal } from "../connection/table.js";
import { h, patch } from "../drawing/dom.js";
import { count, prose } from "../drawing/words.js";
import { budgetView } from "../drawing/written.js";
import { sheetFields } from "./fields.js";
import { resolve, startingValues } from "./schema.js";

/** Long enough that a figure is not faulted while it is half typed. */
const PAUSE_MS = 500;
const FIRST = ["species", "description"];

/**
 * `read` gives the sheet as it should be sent, and refuses while it has problems.
 * @param {Setting} setting @param {Fields} values
 * @param {string} [character] whose sheet is being edited, if it is not a new one
 */
export function sheetForm(setting, values, character) {
  const form = sheetFields(setting, values, shownFields(setting, Boolean(character)));
  const budget = h("div", { "aria-live": "polite" });
  const remarks = h("div.stack.for-starters");
  /** @type {HTMLElement[]} */
  let notices = [];
  let [asked, timer] = [0, 0];

  /** @param {boolean} finished if not, a field that is still blank is not faulted
   * @returns {Promise<SheetReview & {typed: Fields}>} */
  async function review(finished) {
    clearTimeout(timer);
    const [turn, typed] = [++asked, await form.read()];
    const sheet = { ...values, ...typed };
    const query = { type: "review_sheet", sheet, character, opened_with: values };
    /** @type {SheetReview} */
    const answer = await setting.server.query(query);
    if (turn !== asked && !finished) return { typed, ...answer };
    if (moveFollowers(answer)) return review(finished);
    show(answer, finished);
    return { typed, ...answer };
  }

  /** Whether any figure had to move. @param {SheetReview} answer */
  function moveFollowers({ followers }) {
    let moved = false;
    for (const { path, value } of followers) {
      const box = fieldAt(form, path).untyped?.();
      if (!box || box.value === value) continue;
      box.value = value;
      moved = true;
    }
    return moved;
  }

  /** @param {SheetReview} answer @param {boolean} finished */
  function show({ findings, followers, warnings, budget: lines }, finished) {
    patch(budget, budgetView(lines));
    patch(remarks, !character && warnings.map((each) => h("p.hint", {}, prose(each))));
    for (const each of notices) each.remove();
    notices = findings.flatMap((finding) => {
      const { node } = fieldAt(form, finding.path);
      if (!finished && node.querySelector(":required:invalid")) return [];
      if (finding.kind === "problem") node.closest("details")?.setAttribute("open", "");
      return node.appendChild(notice(finding));
    });
    for (const { path, note } of followers) {
      const { node, untyped } = fieldAt(form, path);
      if (note && untyped?.())
        notices.push(node.appendChild(notice({ kind: "moved", message: note })));
    }
  }

  async function read() {
    const { typed, findings, replacements } = await review(true);
    const problems = findings.filter(({ kind }) => kind === "problem");
    if (!problems[0]) return { ...typed, ...replacements };
    const { node } = fieldAt(form, problems[0].path);
    /** @type {HTMLElement | null} */ (node.querySelector("input, select, textarea"))?.focus();
    const marked = count(problems.length, "problem is", "problems are");
    throw new Refusal("bad_sheet", `${marked} marked on the sheet.`);
  }

  const glance = () => review(false).catch(unlessRefusal);
  form.node.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(glance, PAUSE_MS);
  });
  glance();
  return { node: h("div.stack", {}, form.node, remarks), budget, read };
}

/** What an edit's form reads before anything is typed.
 * @param {Setting} setting @param {Fields} sheet @returns {Promise<Fields>} */
export function untouched(setting, sheet) {
  return sheetFields(setting, sheet, shownFields(setting, true)).read();
}

/** Once play has begun, what a pool began with is left out.
 * @param {Setting} setting @param {boolean} inPlay */
function shownFields({ game }, inPlay) {
  const names = Object.keys(resolve(game, game.sheet).properties ?? {});
  const ordered = new Set([...FIRST.filter((key) => names.includes(key)), ...names]);
  return [...ordered].filter((key) => !(inPlay && startingValues(game).includes(key)));
}

/** The field at a path, or the nearest one around it.
 * @param {Field} field @param {Finding["path"]} path @returns {Field} */
function fieldAt(field, [step, ...rest]) {
  const part = step === undefined ? undefined : field.part?.(step);
  return part ? fieldAt(part, rest) : field;
}

/** @param {{kind: string, message: string}} finding */
function notice({ kind, message }) {
  return h("p.finding", { "data-kind": kind, role: "status" }, prose(message));
}
