/** @import { Table } from "../connection/table.js" */
import { Draft } from "../connection/draft.js";
import { visibilityPicker } from "../dialogs/visibility.js";
import { attempt } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { seatName } from "../drawing/words.js";
import { checkLength } from "../forms/complaints.js";
import { TableElement } from "./element.js";

const LONGEST_POST = 4000;
const DICE = /^(?:\/r(?:oll)?\s+(.+)|(\d*d[\d%]+(?:\s*[-+−]\s*\d*d?[\d%]+)*))$/i;

/** A box for a line of narration, or for plain dice such as 3d6+2. */
export class ComposerElement extends TableElement {
  #text = h("textarea", {
    rows: 1,
    placeholder: "Narrate, or roll 3d6+2",
    "aria-label": "Narration or dice",
    oninput: this.redraw,
  });
  #speaker = h("select", { "aria-label": "Speak as" });
  #go = h("button.primary", { type: "submit" });
  #form = h("form", { hidden: true, "data-refusals": true });
  /** @type {Table | null} */
  #builtFor = null;

  constructor() {
    super("composer");
    this.body.append(this.#form);
    this.#go.onclick = (event) => event.detail < 2;
    this.#text.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.#form.requestSubmit();
    };
  }

  /** @param {Table} table */
  draw(table) {
    this.#form.hidden = !(table.state && table.canAct);
    if (!table.state) return;
    const { characters } = table.state;
    const voices = (table.isGm ? [this.character] : table.own).filter((id) => characters[id]);
    const option = (/** @type {string} */ value, /** @type {string} */ name) =>
      h("option", { value, "data-key": value }, `As ${name}`);
    const [own, others] = [
      option("", seatName(table.seat)),
      voices.map((id) => option(id, table.nameOf(id))),
    ];
    patch(this.#speaker, table.isGm ? [own, others] : [others, own]);
    if (this.#builtFor !== table) this.#build(table);
    const rolling = DICE.test(this.#text.value.trim());
    patch(this.#go, icon(rolling ? "dice" : "send"), rolling ? "Roll" : "Post");
  }

  /** @param {Table} table */
  #build(table) {
    this.#builtFor = table;
    const audience = visibilityPicker(table);
    this.#form.replaceChildren(
      this.#text,
      h("div.row", {}, this.#speaker, audience.node, this.#go),
    );
    const draft = new Draft(table.address.table, table.seat);
    this.#restore(draft, audience.node);
    const changed = () => {
      checkLength(this.#text, LONGEST_POST);
      draft.keep({
        text: this.#text.value,
        speaker: this.#speaker.value,
        visibility: audience.read(),
      });
    };
    this.#form.oninput = changed;
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      const typed = this.#text.value;
      const text = typed.trim();
      if (!text) return;
      const dice = DICE.exec(text);
      const said = dice
        ? { type: "roll_dice", dice: dice[1] ?? dice[2] }
        : { type: "narrate", text };
      attempt(this.#go, async () => {
        const character = this.#speaker.value || null;
        await table.send({ ...said, character }, { visibility: audience.read() });
        this.#text.value = this.#text.value.replace(typed, "");
        changed();
        this.redraw();
      });
    };
  }

  /**
   * A draft comes back with its audience, or a secret might be posted to everyone.
   * @param {Draft} draft @param {HTMLSelectElement} audience
   */
  #restore(draft, audience) {
    const unsent = draft.recall();
    this.#text.value = unsent?.text ?? "";
    checkLength(this.#text, LONGEST_POST);
    if (!unsent) return;
    audience.value = unsent.visibility;
    const voices = [...this.#speaker.options].map((option) => option.value);
    if (voices.includes(unsent.speaker)) this.#speaker.value = unsent.speaker;
  }
}
