// A card for each known thing.

import { button, find, make, part } from "./dom.js";
import { agrees, attempt, ignore, tell } from "./messages.js";
import { fetchViews, pictureOf, ViewPicker } from "./views.js";

/** @import {Robot} from "./robot.js" */
/** @import {State} from "./types.js" */
/** @import {Shown} from "./views.js" */

/**
 * @typedef {object} Entry
 * @property {HTMLElement} card
 * @property {HTMLButtonElement} pick
 * @property {string} shown what the card holds now
 * @property {Shown[]} views
 * @property {string} version of the brain, when those views were asked for
 * @property {string} changes to the name's views, by then
 */

export class Cards {
  #fetching = false;
  /** @type {Map<string | null, Entry>} */
  #cards = new Map();
  /** @type {State | undefined} */
  #state;
  #robot;
  #picked;
  #picker;

  /**
   * @param {Robot} robot
   * @param {(label: string | null) => void} picked
   */
  constructor(robot, picked) {
    this.#robot = robot;
    this.#picked = picked;
    this.#picker = new ViewPicker(robot);
    button("close").onclick = () => find("editing", HTMLDialogElement).close();
  }

  /**
   * Cards are changed in place, since a button that is replaced under a finger misses its tap.
   * @param {State} state
   * @param {boolean} allowed to teach
   */
  show(state, allowed) {
    if (state.boot !== this.#state?.boot || state.edits !== this.#state.edits) {
      part("picking").hidden = true; // Its ids may now be those of other views.
    }
    this.#state = state;
    const labels = state.labels.length > 0 ? [null, ...state.labels] : [];
    if (JSON.stringify(labels) !== JSON.stringify([...this.#cards.keys()])) {
      this.#cards = new Map(labels.map((label) => [label, this.#cards.get(label) ?? this.#make(label)]));
      part("cards").replaceChildren(...Array.from(this.#cards.values(), ({ card }) => card));
      part("names").replaceChildren(...state.labels.map((value) => make("option", { value })));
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
      const ariaLabel = `Rename or forget ${label}, or change its views`;
      card.append(make("button", { className: "edit", ariaLabel, onclick: () => this.#edit(label) }, "⋯"));
    }
    return { card, pick, shown: "", views: [], version: "", changes: "" };
  }

  /**
   * @param {Entry} entry
   * @param {string} label
   * @param {State} state
   */
  #fill(entry, label, { labels, views: allViews, self_taught: allOwn, kind }) {
    const [views, own] = [allViews[labels.indexOf(label)], allOwn[labels.indexOf(label)]];
    const wanted = [views, own, kind, entry.version, ...entry.views.map(({ id }) => id)].join();
    if (wanted === entry.shown) {
      return;
    }
    entry.shown = wanted;
    const [face, ...others] = entry.views.map(pictureOf);
    face?.classList.add("face");
    const count = `${views} ${kind === "fixed" ? "neuron" : "view"}${views === 1 ? "" : "s"}`;
    const words = make("span", { className: "count soft" }, own ? `${count} + ${own} self-taught` : count);
    const about = [make("b", {}, label), words, make("span", { className: "views" }, ...others)];
    entry.pick.replaceChildren(face ?? "", make("span", { className: "about" }, ...about));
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
        const version = [state.boot, state.edits].join();
        const changes = [state.views[i], state.self_taught[i], state.newest_view[i]].join();
        if (entry && (entry.version !== version || entry.changes !== changes)) {
          const views = await fetchViews(this.#robot, label, entry.version === version ? entry.views : []);
          Object.assign(entry, { views, version, changes });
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
    this.#picker.show(label, this.#cards.get(label)?.views ?? []);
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
