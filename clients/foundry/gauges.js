// Reading a pool or a wound level from an actor, and what to write there.

/** @import { Character, Gauge } from "../web/connection/wire.js" */
import { Refusal } from "../web/holotable.js";
import { isOd6s, placesOf, WOUNDS, woundTable } from "./od6s.js";

/** A gauge as one actor keeps it. */
export class ActorGauge {
  /**
   * Null if the actor has no such number: the field is absent, or holds something else.
   * @param {Actor.Implementation} actor @param {Gauge} gauge
   */
  static find(actor, gauge) {
    const path = placesOf(gauge.path).find((each) => numberAt(actor, each) !== null);
    return path ? new ActorGauge(actor, gauge, path) : null;
  }

  /** @param {Actor.Implementation} actor @param {Gauge} gauge @param {string} path */
  constructor(actor, gauge, path) {
    this.actor = actor;
    this.gauge = gauge;
    /** Within the actor's system data. It may differ from the gauge's own. */
    this.path = path;
    this.isWounds = isOd6s() && gauge.path === WOUNDS;
    /** The rung of the gauge's ladder that each stored number stands for. */
    this.rungs =
      gauge.ladder && ((this.isWounds && woundTable(actor)) || upTo(gauge.ladder.length));
  }

  /** The number on the actor now. */
  get stored() {
    return numberAt(this.actor, this.path) ?? 0;
  }

  /** The stored number as the table counts it. Undefined if it is off the ladder. */
  get meaning() {
    return this.rungs ? this.rungs[this.stored] : this.stored;
  }

  /** As `meaning`, but a number that is off the ladder is refused. */
  read() {
    if (this.meaning !== undefined) return this.meaning;
    const most = (this.rungs?.length ?? 0) - 1;
    throw new Refusal("out_of_bounds", `${this.actor.name}'s wound level can be 0 to ${most}.`);
  }

  /**
   * What the actor should store. A rung that its ladder lacks becomes the next one down.
   * @param {Character} character
   */
  wanted({ pools, conditions }) {
    const { pool, ladder = [] } = this.gauge;
    if (!this.rungs) return pools[pool ?? ""]?.value ?? 0;
    const rung = ladder.findLastIndex((condition) => conditions.includes(condition)) + 1;
    const nearest = this.rungs.findLastIndex((each) => each <= rung);
    return this.rungs[nearest] === this.meaning ? this.stored : nearest;
  }

  /** Whether the actor's own sheet can show a condition. @param {string} condition */
  shows(condition) {
    const index = this.gauge.ladder?.indexOf(condition) ?? -1;
    return index >= 0 && Boolean(this.rungs?.includes(index + 1));
  }
}

/** @param {number} last */
function upTo(last) {
  return Array.from({ length: last + 1 }, (_, n) => n);
}

/**
 * As stored, before any of Foundry's effects. A field left blank is 0.
 * @param {Actor.Implementation} actor @param {string} path
 */
function numberAt(actor, path) {
  const value = foundry.utils.getProperty(actor._source, `system.${path}`);
  const number = value === null || typeof value !== "object" ? Number(value) : Number.NaN;
  return Number.isFinite(number) ? Math.trunc(number) : null;
}
