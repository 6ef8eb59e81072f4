// A stand-in for the parts of Foundry that the module calls, written from its type definitions.
// Every change goes to `window.submit`, which hands it to each open tab in the same order.

import { installOd6s } from "./stand-in-od6s.js";

const LEG_MS = 200;

const events = {};
const call = (name, ...values) => (events[name] ?? []).every(({ fn }) => fn(...values) !== false);
const on = (name, fn) => {
  events[name] = [...(events[name] ?? []), { fn }];
};
/** A system's data model, which drops or alters whatever does not fit it. */
let clean = () => {};

const getProperty = (object, path) => path.split(".").reduce((at, key) => at?.[key], object);
const isPlain = (value) => value?.constructor === Object;

function merge(target, changes) {
  for (const [path, value] of Object.entries(changes)) {
    const [key, ...rest] = path.split(".");
    const inner = rest.length ? { [rest.join(".")]: value } : value;
    if (key.startsWith("-=") && key.slice(2) in target) delete target[key.slice(2)];
    else
      target[key] = isPlain(inner) ? merge(isPlain(target[key]) ? target[key] : {}, inner) : inner;
  }
  return target;
}

const leaves = (object, prefix = "") =>
  Object.entries(object).flatMap(([key, value]) =>
    isPlain(value) ? leaves(value, `${prefix}${key}.`) : [[prefix + key, value]],
  );

const randomId = () => Math.random().toString(16).slice(2, 12).padEnd(16, "0");
const submit = (change) =>
  window.submit(JSON.stringify({ ...change, user: game.user.id, time: Date.now() }));

class Collection extends Map {
  get contents() {
    return [...this.values()];
  }
  some(test) {
    return this.contents.some(test);
  }
  find(test) {
    return this.contents.find(test);
  }
  [Symbol.iterator]() {
    return this.values();
  }
}

class Document {
  constructor(source) {
    this._source = source;
  }
  get id() {
    return this._source._id;
  }
  get name() {
    return this._source.name;
  }
  get _stats() {
    return this._source._stats ?? {};
  }
  toObject() {
    return structuredClone(this._source);
  }
  getFlag(scope, key) {
    return this._source.flags?.[scope]?.[key];
  }
  setFlag(scope, key, value) {
    return this.update({ flags: { [scope]: { [key]: value } } });
  }
  unsetFlag(scope, key) {
    return this.update({ flags: { [scope]: { [`-=${key}`]: null } } });
  }
  canUserModify(user) {
    return user.isGM || this._source.author === user.id;
  }
  update(changes, options = {}) {
    const data = merge({}, changes);
    if (!options.noHook) call(`preUpdate${this.constructor.name}`, this, data);
    return submit({ kind: this.constructor.name, verb: "update", id: this.key, data, options });
  }
  delete() {
    return submit({ kind: this.constructor.name, verb: "delete", id: this.key });
  }
  get key() {
    return this.id;
  }
  change(data) {
    merge(this._source, data);
  }
}

class Actor extends Document {
  token = null;
  get uuid() {
    return `Actor.${this.id}`;
  }
  get type() {
    return this._source.type;
  }
  get statuses() {
    return new Set((this._source.effects ?? []).flatMap(({ statuses = [] }) => statuses));
  }
  async toggleStatusEffect(id, { active }) {
    const shown = (this._source.effects ?? []).filter(({ statuses }) => statuses?.includes(id));
    if (active === shown.length > 0) return;
    const ids = shown.map(({ _id }) => _id);
    await (active
      ? this.createEmbeddedDocuments("ActiveEffect", [{ name: id, statuses: [id] }])
      : this.deleteEmbeddedDocuments("ActiveEffect", ids));
  }
  get effects() {
    return (this._source.effects ?? []).map((source) => new Document(source));
  }
  createEmbeddedDocuments(_kind, sources) {
    const made = sources.map((source) => ({ ...source, _id: randomId() }));
    return this.update({ effects: [...(this._source.effects ?? []), ...made] });
  }
  deleteEmbeddedDocuments(_kind, ids) {
    return this.update({ effects: this._source.effects.filter(({ _id }) => !ids.includes(_id)) });
  }
}

/** Its picture is 3,000 px by 2,000, with padding around it. A wall runs from top to bottom. */
class Scene extends Document {
  dimensions = { sceneX: 300, sceneY: 200, width: 3600, height: 2400 };
  constructor(source) {
    super({ name: "Cantina", grid: { size: 100, distance: 2, units: "m" }, walls: [], ...source });
  }
  get grid() {
    return this._source.grid;
  }
  get tokens() {
    return new Collection([...stores.Token.entries()].filter(([, { parent }]) => parent === this));
  }
  activate() {
    return this.update({ active: true });
  }
  change(data) {
    if (data.active) for (const scene of stores.Scene) scene._source.active = false;
    super.change(data);
  }
}

/** An unlinked token's actor is its base actor, overlaid with only what has been changed on it. */
class Token extends Document {
  movement = { state: "completed" };
  constructor(source) {
    super({ delta: {}, scene: "scene", x: 0, y: 0, width: 1, height: 1, ...source });
    const { delta, x, y, scene } = this._source;
    // These follow the animation, which never runs in a tab that is out of sight.
    Object.assign(this, { x, y });
    this.parent = stores.Scene.get(scene);
    this.uuid = `Scene.${scene}.Token.${this.id}`;
    if (source.actorLink) {
      this.actor = this.baseActor;
      return;
    }
    this.actor = Object.defineProperties(new Actor(), {
      token: { value: this },
      key: { value: `token:${this.id}` },
      uuid: { value: `${this.uuid}.Actor.${source.actorId}` },
      _source: { get: () => merge(this.baseActor.toObject(), structuredClone(delta)) },
      change: {
        value({ _stats, ...data }, { diff = true }) {
          const differs = ([path, value]) => !diff || getProperty(this._source, path) !== value;
          merge(delta, Object.fromEntries(leaves(data).filter(differs)));
        },
      },
    });
  }
  get hidden() {
    return this._source.hidden ?? false;
  }
  get baseActor() {
    return game.actors.get(this._source.actorId);
  }
  getSize({ width = this._source.width, height = this._source.height } = {}) {
    return { width: width * this.parent.grid.size, height: height * this.parent.grid.size };
  }
  getCenterPoint({ x = this.x, y = this.y, ...dimensions } = {}) {
    const { width, height } = this.getSize(dimensions);
    return { x: x + width / 2, y: y + height / 2 };
  }
  /** Each leg is an update of its own. A wall stops any but a displacement. */
  async move(waypoints) {
    const legs = [waypoints].flat();
    for (const [leg, { x, y, action }] of legs.entries()) {
      const blocks = (wall) => (wall.x - this._source.x) * (wall.x - x) < 0;
      if (action !== "displace" && this.parent._source.walls.some(blocks)) return false;
      if (!call("preMoveToken", this)) return false;
      const state = leg < legs.length - 1 ? "pending" : "completed";
      await this.update({ x: Math.round(x), y: Math.round(y) }, { movement: { state } });
      if (state === "pending") await new Promise((done) => setTimeout(done, LEG_MS));
    }
    return true;
  }
  change(data, { movement = this.movement }) {
    this.movement = movement;
    super.change(data);
  }
}

class ChatMessage extends Document {
  get content() {
    return this._source.content;
  }
  render() {
    const html = Object.assign(document.createElement("li"), { id: `message-${this.id}` });
    html.innerHTML = `<div class="message-content">${this.content}</div>`;
    call("renderChatMessageHTML", this, html, {});
    const old = document.getElementById(html.id);
    if (old) return old.replaceWith(html);
    // The chat follows a new message only if it was at its end, and scrolls just once.
    const log = document.getElementById("chat");
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 2;
    log.append(html);
    if (atEnd) log.scrollTop = log.scrollHeight;
  }
}

class Combat extends Document {
  get round() {
    return this._source.round;
  }
  get turn() {
    return this._source.turn;
  }
  get scene() {
    return stores.Scene.get(this._source.scene) ?? null;
  }
  get turns() {
    return this._source.combatants.map((key) => ({ actor: find("Actor", key) }));
  }
  step(by) {
    const size = this.turns.length;
    const at = this.round * size + this.turn + by;
    return this.update({ round: Math.floor(at / size), turn: at % size });
  }
}

class ApplicationV2 {
  async render() {
    const { id, classes, position } = this.constructor.DEFAULT_OPTIONS;
    if (!instances.has(id)) {
      this.element = Object.assign(document.createElement("div"), { id });
      this.element.className = ["application", ...classes].join(" ");
      this.element.style.cssText = `width: ${position.width}px; height: ${position.height}px`;
      this.element.innerHTML = '<section class="window-content"></section>';
      document.body.append(this.element);
      instances.set(id, this);
    }
    this._replaceHTML(await this._renderHTML(), this.element.firstChild);
  }
  /** From v14, a window can move to a browser window of its own. */
  detachWindow() {
    const { document: other } = window.open("", "", "width=1220,height=740");
    for (const link of document.querySelectorAll("link[rel=stylesheet]")) {
      other.head.append(Object.assign(link.cloneNode(), { href: link.href }));
    }
    other.head.append(document.querySelector("style").cloneNode(true));
    other.body.append(this.element);
  }
}

const instances = new Map();
const KINDS = { Actor, ChatMessage, Combat, Scene, Token };
for (const [kind, Kind] of Object.entries(KINDS)) {
  Kind.create = async (data, { keepId } = {}) => {
    const source = { ...data, _id: keepId ? data._id : randomId(), author: game.user.id };
    if (!call(`preCreate${kind}`, new Kind(source))) return;
    await submit({ kind, verb: "create", id: source._id, data: source });
  };
}
const stores = Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, new Collection()]));
stores.Scene.set("scene", new Scene({ _id: "scene", active: true }));
Object.defineProperty(stores.Scene, "active", {
  get: () => stores.Scene.find(({ _source }) => _source.active),
});
const find = (kind, key) =>
  key.startsWith("token:") ? stores.Token.get(key.slice(6)).actor : stores[kind].get(key);

const registered = new Map();
const world = new Map();
const settings = {
  settings: registered,
  register: (module, key, config) => registered.set(`${module}.${key}`, config),
  registerMenu() {},
  get(module, key) {
    const id = `${module}.${key}`;
    const { scope, default: otherwise } = registered.get(id);
    return (scope === "client" ? JSON.parse(localStorage.getItem(id)) : world.get(id)) ?? otherwise;
  },
  async set(module, key, data) {
    const id = `${module}.${key}`;
    const { scope, onChange } = registered.get(id);
    if (scope === "client") {
      localStorage.setItem(id, JSON.stringify(data));
      return onChange?.(data);
    }
    if (!game.user.isGM) throw new Error("Only a GM may change a world's settings");
    await submit({ kind: "Setting", id, data });
  },
};

function apply({ kind, verb, id, data, options, user, time }, live) {
  const hook = live ? call : () => {};
  if (kind === "Setting") {
    world.set(id, data);
    if (live) registered.get(id).onChange?.(data);
    return;
  }
  if (verb === "create") {
    if (stores[kind].has(id)) throw new Error(`There is already a ${kind} ${id}`);
    stores[kind].set(id, new KINDS[kind](data));
  }
  const document = find(kind, id);
  if (kind === "Actor" && verb !== "delete") clean(document.type, data, verb);
  const prior = { round: document.round, turn: document.turn };
  const _stats = { lastModifiedBy: user, modifiedTime: time };
  if (verb === "update") document.change({ ...data, _stats }, options);
  if (verb === "delete") stores[kind].delete(id);
  else if (live) document.render?.();
  hook(verb + kind, document, merge({}, data ?? {}), options, user);
  if (kind !== "Combat" || verb !== "update") return;
  if (data.combatants) hook("updateCombatant");
  const current = { round: document.round, turn: document.turn };
  if (prior.round !== current.round || prior.turn !== current.turn) {
    hook("combatTurnChange", document, prior, current);
  }
}

function notify(text) {
  const item = document.createElement("li");
  item.innerHTML = text;
  document.getElementById("notifications").append(item);
}

/** What typing in the chat box does. From v14, the text is HTML and commands have a registry. */
function chat(text) {
  const { CHAT_COMMANDS } = foundry.applications.sidebar.tabs.ChatLog;
  const content = CHAT_COMMANDS ? `<p>${text}</p>` : text;
  for (const [name, { rgx, fn }] of Object.entries(CHAT_COMMANDS ?? {})) {
    if (rgx.test(content) && fn(name, rgx.exec(content)) === false) return;
  }
  if (call("chatMessage", null, content, {})) return ChatMessage.create({ content });
}

export async function start({ user, generation, system, history }) {
  const users = new Collection(
    ["gm", "alice"].map((id) => [id, { id, name: id, isGM: id === "gm", targets: new Set() }]),
  );
  const ChatLog = generation >= 14 ? { CHAT_COMMANDS: {} } : {};
  settings.register("core", generation >= 14 ? "messageMode" : "rollMode", { scope: "client" });
  Object.assign(window, KINDS, {
    Hooks: { on, once: on, call, events },
    Roll: { fromJSON: JSON.parse },
    ui: { notifications: { info: notify, warn: notify, error: notify } },
    canvas: { tokens: { controlled: [] } },
    foundry: {
      utils: { getProperty },
      applications: { instances, api: { ApplicationV2 }, sidebar: { tabs: { ChatLog } } },
    },
    game: {
      ...{ actors: stores.Actor, messages: stores.ChatMessage, combats: stores.Combat },
      ...{ settings, users, user: users.get(user), release: { generation } },
      ...{ world: { id: "world" }, system },
      scenes: stores.Scene,
      modules: new Map([["holotable", {}]]),
    },
    standIn: { chat, find, receive: (change) => apply(JSON.parse(change), true) },
  });
  if (system.id.endsWith("od6s")) clean = installOd6s(system);
  for (const change of history) apply(JSON.parse(change), false);

  const manifest = await (await fetch("/modules/holotable/module.json")).json();
  for (const path of manifest.styles) {
    const link = { rel: "stylesheet", href: `/modules/holotable/${path}` };
    document.head.append(Object.assign(document.createElement("link"), link));
  }
  for (const path of manifest.esmodules) await import(`/modules/holotable/${path}`);
  call("init");
  for (const message of game.messages) message.render();
  call("ready");
}
