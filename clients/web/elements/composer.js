/** @import { Table } from "../connection/table.js" */
/** @import { Visibility } from "../connection/wire.js" */
import { Draft } from "../connection/draft.js";
import { offline } from "../connection/socket.js";
import { unlessRefusal } from "../connection/table.js";
import { openCarried } from "../dialogs/carry.js";
import { latest } from "../dialogs/dialog.js";
import { castOf } from "../dialogs/scenes.js";
import { nameTheOpenChoice, visibilityPicker } from "../dialogs/visibility.js";
import { attempt, button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { seatName } from "../drawing/words.js";
import { checkLength } from "../forms/complaints.js";
import { TableElement } from "./element.js";

/** @typedef {{kind: "roll" | "words" | "unclear", rolls: boolean, question: string}} Reading */

const LONGEST_POST = 20_000;
const LONGEST_WHISPER = 4000;
const LONGEST_ROLL = 4000;
/** @type {Reading} */
const WORDS = { kind: "words", rolls: false, question: "" };
const WHISPER = "whisper ";

/** A box for a post, a whisper, or plain dice such as 3d6+2. */
export class ComposerElement extends TableElement {
  #text = h("textarea", {
    rows: 1,
    placeholder: "Narrate, or roll 3d6+2",
    "aria-label": "Narration or dice",
  });
  #speaker = h("select", { "aria-label": "Speak as" });
  #audience = h("select");
  #listeners = h("optgroup", { label: "Whisper" });
  #question = h("div.question.hint", { role: "status", "data-refusals": true });
  #where = h("div.where", { "data-refusals": true });
  #barred = h("p.note.barred", { hidden: true });
  #rolling = false;
  /** The private scene in which the text was begun. @type {{id: string, name: string} | null} */
  #begunIn = null;
  /** What to do once a post has gone. @type {(typed: string) => void} */
  #sent = () => {};
  #go = h("button.primary", { type: "submit" });
  #form = h("form", { hidden: true, "data-refusals": true });
  /** @type {Table | null} */
  #builtFor = null;

  constructor() {
    super("composer");
    this.body.append(this.#form, this.#barred);
    this.#go.onclick = (event) => event.detail < 2;
    this.#text.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      // A forum post has paragraphs, and a phone has no Shift to make them with.
      if (this.table?.threads.byPost && !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.#form.requestSubmit();
    };
  }

  /** @param {Table} table */
  draw(table) {
    const barred = table.canAct && whyBarred(table);
    this.#form.hidden = !(table.state && table.canAct) || Boolean(barred);
    this.#barred.hidden = !barred;
    patch(this.#barred, barred);
    if (!table.state) return;
    const { characters } = table.state;
    const voices = (table.isGm ? [this.character] : table.own).filter((id) => characters[id]);
    const option = (/** @type {string} */ value, /** @type {string} */ name) =>
      h("option", { value, "data-key": value }, `As ${name}`);
    const [own, others] = [
      option("", seatName(table.seat)),
      voices.map((id) => option(id, table.nameOf(id))),
    ];
    const hadNoCharacter = this.#speaker.length === 1;
    patch(this.#speaker, table.isGm ? [own, others] : [others, own]);
    // A player speaks as her first character once she has one, unless she is in mid-post.
    if (hadNoCharacter && !this.#text.value) this.#speaker.selectedIndex = 0;
    if (this.#builtFor !== table) this.#build(table);
    this.#drawListeners(table);
    this.#drawWhere(table);
    const verb = this.#listener ? "Whisper" : this.#rolling ? "Roll" : "Post";
    patch(this.#go, icon(verb === "Roll" ? "dice" : "send"), verb);
  }

  /** @param {Table} table */
  #build(table) {
    this.#builtFor = table;
    this.#audience = visibilityPicker(table).node;
    this.#audience.append(this.#listeners);
    this.#form.replaceChildren(
      this.#text,
      this.#question,
      this.#where,
      h("div.row", {}, this.#speaker, this.#audience, this.#go),
    );
    const draft = new Draft(table.address.table, table.seat, table.lasting);
    this.#restore(table, draft);
    const foresee = latest(
      async () => this.#read(table, this.#text.value.trim()).catch(unlessRefusal),
      (reading) => {
        this.#rolling = reading?.kind === "roll";
        this.redraw();
      },
    );
    foresee();
    const changed = () => {
      patch(this.#question);
      foresee();
      checkLength(this.#text, this.#listener ? LONGEST_WHISPER : LONGEST_POST);
      draft.keep({
        text: this.#text.value,
        speaker: this.#speaker.value,
        visibility: this.#audience.value,
        scene: this.#begunIn?.id ?? table.threads.chosen,
      });
    };
    this.#sent = (typed) => {
      this.#text.value = this.#text.value.replace(typed, "");
      changed();
    };
    this.#form.oninput = changed;
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      const typed = this.#text.value;
      if (!typed.trim()) return;
      /** @param {boolean} rolling */
      const send = async (rolling) => {
        await this.#send(table, typed.trim(), rolling);
        this.#sent(typed);
      };
      attempt(this.#go, async () => {
        const { kind, rolls, question } = await this.#read(table, typed.trim());
        if (this.#hasStrayed(table)) {
          const warning = `You began this in ${this.#begunIn?.name}, which is private.`;
          const anyway = button("Post it here instead", () => send(kind === "roll"));
          return patch(this.#question, h("p", {}, warning), h("div.row", {}, anyway));
        }
        if (kind !== "unclear") return send(kind === "roll");
        patch(
          this.#question,
          h("p", {}, question),
          h(
            "div.row",
            {},
            rolls && button("Roll it", () => send(true)),
            button("Post as words", () => send(false)),
          ),
        );
      });
    };
  }

  /**
   * Whether text is a roll is the server's to say. A whisper never is.
   * @param {Table} table @param {string} text @returns {Promise<Reading>}
   */
  async #read(table, text) {
    if (!text || text.length > LONGEST_ROLL || this.#listener) return WORDS;
    if (table.condition !== "live") throw table.refusal ?? offline();
    return table.query({ type: "read_dice", text });
  }

  /** @param {Table} table @param {string} text @param {boolean} rolling */
  #send(table, text, rolling) {
    const character = this.#speaker.value || null;
    if (this.#listener) return table.send({ type: "whisper", to: this.#listener, text, character });
    const said = rolling ? { type: "roll_dice", dice: text } : { type: "narrate", text };
    const visibility = /** @type {Visibility} */ (this.#audience.value);
    return table.send({ ...said, character, scene: table.threads.chosen }, { visibility });
  }

  /** The scene that a post would go to, if that is known. @param {Table} table */
  #scene({ threads, state }) {
    return threads.chosen ?? state?.characters[this.#speaker.value]?.scene ?? "";
  }

  /** The log may have turned to another scene while it was being written. @param {Table} table */
  #hasStrayed(table) {
    return this.#begunIn && !this.#listener && this.#begunIn.id !== this.#scene(table);
  }

  /** Where the post will go, and the way to add an action to it. @param {Table} table */
  #drawWhere(table) {
    const { threads, state } = table;
    const character = this.#speaker.value;
    const home = state?.characters[character]?.scene;
    const scene = this.#scene(table);
    const here = state?.scenes[scene];
    if (!this.#text.value.trim()) this.#begunIn = null;
    else if (here?.private) this.#begunIn ??= { id: scene, name: here.name };
    nameTheOpenChoice(this.#audience, table, scene);
    const carry = () => {
      const typed = this.#text.value;
      const visibility = /** @type {Visibility} */ (this.#audience.value);
      const post = { text: typed.trim(), visibility, sent: () => this.#sent(typed) };
      return this.#form.reportValidity() && openCarried(this, table, character, post);
    };
    const writing = this.#text.value.trim() && !this.#rolling && !this.#listener;
    const place = threads.several && !threads.chosen && scene && `In ${here?.name}`;
    const hint = [place, threads.byPost && "*italic*, **bold**, > quote"].filter(Boolean);
    patch(
      this.#where,
      writing && [
        h("p.note.grow", {}, hint.join(" · ")),
        // An action happens where its character is.
        home === scene &&
          !this.#hasStrayed(table) &&
          button("With an action", carry, { look: "quiet", icon: "dice" }),
      ],
    );
  }

  /** The character who is to be whispered to, if any. */
  get #listener() {
    const { value } = this.#audience;
    return value.startsWith(WHISPER) ? value.slice(WHISPER.length) : null;
  }

  /**
   * Whoever is chosen stays on the list, or the choice would fall back to everyone.
   * @param {Table} table
   */
  #drawListeners(table, chosen = this.#audience.value) {
    const played = Object.values(table.state?.seats ?? {})
      .filter(({ name }) => name !== table.seat)
      .flatMap(({ characters }) => characters)
      .filter((id) => table.state?.characters[id]?.retired === false);
    const values = new Set(played.map((id) => WHISPER + id));
    if (chosen.startsWith(WHISPER)) values.add(chosen);
    const option = (/** @type {string} */ value) =>
      h("option", { value, "data-key": value }, `To ${table.nameOf(value.slice(WHISPER.length))}`);
    this.#listeners.hidden = !values.size;
    patch(this.#listeners, [...values].map(option));
    this.#audience.value = chosen;
  }

  /**
   * A draft comes back with its audience and its scene, or a secret might be posted to everyone.
   * @param {Table} table @param {Draft} draft
   */
  #restore(table, draft) {
    const unsent = draft.recall();
    this.#text.value = unsent?.text ?? "";
    checkLength(this.#text, LONGEST_POST);
    if (!unsent) return;
    if (unsent.scene !== undefined && unsent.scene !== table.threads.chosen)
      table.threads.choose(unsent.scene);
    this.#drawListeners(table, unsent.visibility);
    const voices = [...this.#speaker.options].map((option) => option.value);
    if (voices.includes(unsent.speaker)) this.#speaker.value = unsent.speaker;
  }
}

/** Why this seat cannot post in the scene on show, if it cannot. @param {Table} table */
function whyBarred(table) {
  const thread = table.threads.all.find(({ scene }) => scene === table.threads.chosen);
  if (thread?.closed) return "This scene has closed.";
  const inside = thread && castOf(table, thread.scene).some((id) => table.own.includes(id));
  return (
    thread?.private && !inside && !table.isGm && "Only those in this scene can read it and post."
  );
}
