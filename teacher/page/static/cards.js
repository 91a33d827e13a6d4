// A card for each known thing.

import { button, find, make, part, thumbnail } from "./dom.js";
import { agrees, attempt, ignore, tell } from "./messages.js";

/** @import {Robot} from "./robot.js" */
/** @import {Picture, State} from "./types.js" */

/**
 * @typedef {object} Entry
 * @property {HTMLElement} card
 * @property {HTMLButtonElement} pick
 * @property {string} shown what the card holds now
 * @property {Picture[]} pictures
 * @property {string} version of the name's views, when those pictures were asked for
 */

export class Cards {
  #fetching = false;
  /** @type {Map<string | null, Entry>} */
  #cards = new Map();
  /** @type {State | undefined} */
  #state;
  #robot;
  #picked;

  /**
   * @param {Robot} robot
   * @param {(label: string | null) => void} picked
   */
  constructor(robot, picked) {
    this.#robot = robot;
    this.#picked = picked;
    button("close").onclick = () => find("editing", HTMLDialogElement).close();
  }

  /**
   * Cards are changed in place, since a button that is replaced under a finger misses its tap.
   * @param {State} state
   * @param {boolean} allowed to teach
   */
  show(state, allowed) {
    this.#state = state;
    const labels = state.labels.length > 0 ? [null, ...state.labels] : [];
    if (JSON.stringify(labels) !== JSON.stringify([...this.#cards.keys()])) {
      this.#cards = new Map(labels.map((label) => [label, this.#cards.get(label) ?? this.#make(label)]));
      part("cards").replaceChildren(...Array.from(this.#cards.values(), ({ card }) => card));
    }
    for (const [label, entry] of this.#cards) {
      entry.pick.ariaPressed = String(label === state.goal);
      for (const control of entry.card.querySelectorAll("button")) {
        control.inert = !allowed;
        control.hidden = !allowed && (control !== entry.pick || label === null);
      }
      if (label !== null) {
        this.#fill(entry, label, state);
      }
    }
    if (state.pictures && !document.hidden) {
      this.#fetch(state).catch(ignore); // The next news tries again.
    }
  }

  /** @param {string | null} label */
  #make(label) {
    const pick = make("button", { className: "pick", onclick: () => this.#picked(label) }, "Look for anything");
    const card = make("div", { className: label === null ? "card anything" : "card" }, pick);
    if (label !== null) {
      const ariaLabel = `Rename or forget ${label}`;
      card.append(make("button", { className: "edit", ariaLabel, onclick: () => this.#edit(label) }, "⋯"));
    }
    return { card, pick, shown: "", pictures: [], version: "" };
  }

  /**
   * @param {Entry} entry
   * @param {string} label
   * @param {State} state
   */
  #fill(entry, label, { labels, views: allViews, kind }) {
    const views = allViews[labels.indexOf(label)];
    const images = entry.pictures.map(({ image }) => image);
    const wanted = [views, kind, ...images].join();
    if (wanted === entry.shown) {
      return;
    }
    entry.shown = wanted;
    const [face, ...others] = images.map(thumbnail);
    face?.classList.add("face");
    const count = `${views} ${kind === "fixed" ? "neuron" : "view"}${views === 1 ? "" : "s"}\u00a0`;
    const row = make("span", { className: "views soft" }, count, ...others.reverse());
    entry.pick.replaceChildren(face ?? "", make("span", { className: "about" }, make("b", {}, label), row));
  }

  /** Fetches the pictures of each name whose views may have changed, one name at a time. @param {State} state */
  async #fetch(state) {
    if (this.#fetching) {
      return;
    }
    this.#fetching = true;
    try {
      for (const [i, label] of state.labels.entries()) {
        const entry = this.#cards.get(label);
        const version = [state.boot, state.edits, state.views[i]].join();
        if (entry && entry.version !== version) {
          entry.pictures = (await this.#robot.ask("thumbnails", { label })).pictures ?? [];
          entry.version = version;
          this.#fill(entry, label, state);
        }
      }
    } finally {
      this.#fetching = false;
    }
  }

  /** @param {string} label */
  #edit(label) {
    const dialog = find("editing", HTMLDialogElement);
    const name = find("new-label", HTMLInputElement);
    name.value = label;
    part("edit").onsubmit = (event) => {
      event.preventDefault();
      dialog.close();
      const to = name.value.trim();
      if (to !== label) {
        this.#rename(label, to);
      }
    };
    button("forget").onclick = () => {
      dialog.close();
      this.#forget(label);
    };
    dialog.showModal();
  }

  /** Returns how many set-aside brains know a name. @param {string} label */
  #countSetAside(label) {
    return this.#state?.set_aside.filter(({ labels }) => labels.includes(label)).length ?? 0;
  }

  /** @param {string} label @param {string} to */
  async #rename(label, to) {
    const before = this.#countSetAside(label);
    if (await attempt(this.#robot.ask("rename", { label, to }, `renaming “${label}”`))) {
      tell(`Renamed to “${to}”${this.#countSetAside(label) < before ? ", also in the set-aside brains" : ""}.`);
    }
  }

  /** @param {string} label */
  async #forget(label) {
    const count = this.#countSetAside(label);
    const brains = count === 1 ? "the set-aside brain that knows it" : `the ${count} set-aside brains that know it`;
    const where = count > 0 ? `this brain, and from ${brains}` : "this brain. No set-aside brain knows it";
    const question = `Forget “${label}”? It and its pictures are erased from ${where}. This cannot be undone.`;
    if (await agrees(question, "Forget it for good")) {
      attempt(this.#robot.ask("forget", { label }, `forgetting “${label}”`), `Forgot “${label}”, and its pictures.`);
    }
  }
}
