// Writing one power, with its problems, its card and its odds in sight.

/** @import { Draft, Fault, PowerReview, Shapes } from "../connection/homebrew.js" */
/** @import { Table } from "../connection/table.js" */
/** @import { Child } from "../drawing/dom.js" */
/** @import { Places } from "../forms/shapes.js" */
import { Refusal } from "../connection/socket.js";
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { chanceList, faultText, powerCard } from "../drawing/power.js";
import { count, prose } from "../drawing/words.js";
import { powerFields } from "../forms/shapes.js";
import { latest, openForm } from "./dialog.js";

/**
 * @param {Element} from @param {Table} table @param {Shapes} form @param {Draft} draft
 * @param {{title: string, above?: Child, saved?: () => void}} options
 */
export function openPower(from, table, form, { fields: given, power }, { title, above, saved }) {
  const fields = powerFields(form, given);
  const outlook = h("section.outlook", { "aria-label": "Preview" });
  const jump = button("Card and odds", () => outlook.scrollIntoView({ block: "start" }), {
    look: "quiet.jump",
  });
  /** Until she saves, a field that she has yet to reach is not marked as missing. */
  let tried = false;

  async function review() {
    const { fields: values, places } = fields.read();
    const draft = { fields: values, power };
    /** @type {PowerReview} */
    const found = await table.query({ type: "review_power", draft }).catch(asProblem);
    return { draft, places, found };
  }
  function show(/** @type {Awaited<ReturnType<typeof review>>} */ { draft, places, found }) {
    const { problems, card, notes } = found;
    const early = (/** @type {Fault} */ { path }) => !tried && !isGiven(draft.fields, path);
    const marked = problems.filter((each) => !early(each));
    mark(fields.node, places, marked);
    jump.textContent = marked.length ? count(marked.length, "problem") : "Card and odds";
    jump.classList.toggle("bad", marked.length > 0);
    const link = (/** @type {Fault} */ fault) => {
      const onclick = () => goTo(placeOf(places, fault.path) ?? fields.node);
      return h("li", {}, h("button.fault", { onclick }, faultText(fault)));
    };
    patch(
      outlook,
      problems.length > 0 && [
        h("h3.eyebrow", {}, "Before it has a card and odds"),
        h("ul", {}, problems.map(link)),
      ],
      card && powerCard(card),
      notes.map((note) => h("p.hint", {}, note)),
      chanceList(found),
    );
  }

  const heading = { title, verb: "Save power", wide: true, beside: jump };
  const content = [above, h("div.workbench", {}, fields.node, outlook)];
  const dialog = openForm(from, heading, content, async () => {
    tried = true;
    const reviewed = await review();
    show(reviewed);
    const [problem] = reviewed.found.problems;
    if (problem) throw new Refusal("bad_power", faultText(problem));
    await table.send({ type: "save_powers", powers: [reviewed.draft] }).catch((error) => {
      if (error.code !== "no_change") throw error;
    });
    saved?.();
  });
  const reckon = latest(review, show);
  dialog.addEventListener("input", reckon);
  reckon();
}

/** @param {unknown} error @returns {PowerReview} */
function asProblem(error) {
  if (!(error instanceof Refusal)) throw error;
  const problems = [{ path: "", where: "", message: error.message }];
  return { problems, card: null, chances: [], odds_note: "", notes: [] };
}

/** @param {import("../connection/wire.js").Json} fields @param {string} path */
function isGiven(fields, path) {
  const steps = path.match(/[^.[\]]+/g);
  return Boolean(steps) && steps?.reduce((value, step) => value?.[step], fields) !== undefined;
}

/** @param {HTMLElement} root @param {Places} places @param {Fault[]} problems */
function mark(root, places, problems) {
  for (const old of root.querySelectorAll(".marked")) old.remove();
  for (const fault of problems) {
    const said = places.has(fault.path) ? prose(fault.message) : faultText(fault);
    placeOf(places, fault.path)?.append(h("p.hint.marked", {}, said));
  }
}

/** The field itself, or else the nearest that holds it.
 * @param {Places} places @param {string} path @returns {HTMLElement | undefined} */
function placeOf(places, path) {
  const outer = path.replace(/[.[]?[^.[]*$/, "");
  return places.get(path) ?? (outer ? placeOf(places, outer) : undefined);
}

/** @param {HTMLElement} node */
function goTo(node) {
  node.scrollIntoView({ block: "center" });
  /** @type {HTMLElement | null} */ (node.querySelector("input, select, textarea"))?.focus();
}
