// A card for each known thing.

import { attempt, button, find, make, part } from "./dom.js";

/** @import {Picture, Robot, State} from "./robot.js" */

export class Cards {
  /** @type {Picture[]} */
  #thumbnails = [];
  #fetched = "";
  #fetching = false;
  /** @type {Map<string | null, {card: HTMLElement, pick: HTMLButtonElement, shown: string}>} */
  #cards = new Map();
  /** @type {State | undefined} */
  #state;
  #allowed = false;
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
    this.#allowed = allowed;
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
        this.#fill(entry, label, state.views[state.labels.indexOf(label)], state.kind);
      }
    }
    this.#fetch(state);
  }

  /** @param {string | null} label */
  #make(label) {
    const pick = make("button", { className: "pick", onclick: () => this.#picked(label) }, "Look for anything");
    const card = make("div", { className: label === null ? "card anything" : "card" }, pick);
    if (label !== null) {
      const ariaLabel = `Rename or forget ${label}`;
      card.append(make("button", { className: "edit", ariaLabel, onclick: () => this.#edit(label) }, "⋯"));
    }
    return { card, pick, shown: "" };
  }

  /**
   * @param {{pick: HTMLElement, shown: string}} entry
   * @param {string} label
   * @param {number} views
   * @param {string} kind
   */
  #fill(entry, label, views, kind) {
    const sources = this.#thumbnails.filter((t) => t.title === label).map((t) => `data:image/jpeg;base64,${t.image}`);
    const wanted = [views, ...sources].join();
    if (wanted === entry.shown) {
      return;
    }
    entry.shown = wanted;
    const [face, ...others] = sources.map((src) => make("img", { src, alt: "", draggable: false }));
    face?.classList.add("face");
    const count = `${views} ${kind === "fixed" ? "neuron" : "view"}${views === 1 ? "" : "s"}\u00a0`;
    const row = make("span", { className: "views soft" }, count, ...others.reverse());
    entry.pick.replaceChildren(face ?? "", make("span", { className: "about" }, make("b", {}, label), row));
  }

  /** @param {State} state */
  async #fetch(state) {
    const wanted = JSON.stringify([state.boot, state.labels, state.views, state.undo, state.previous]);
    if (!state.pictures || document.hidden || this.#fetching || wanted === this.#fetched) {
      return;
    }
    this.#fetching = true;
    const answer = await this.#robot.ask("thumbnails").catch(() => undefined);
    if (answer) {
      [this.#thumbnails, this.#fetched] = [answer.pictures ?? [], wanted];
      this.show(this.#state ?? state, this.#allowed);
    }
    // What has changed meanwhile is fetched with the next news, within a second.
    setTimeout(() => {
      this.#fetching = false;
    }, 300);
  }

  /** @param {string} label */
  #edit(label) {
    const dialog = find("editing", HTMLDialogElement);
    const name = find("new-label", HTMLInputElement);
    name.value = label;
    part("edit").onsubmit = (event) => {
      event.preventDefault();
      dialog.close();
      if (name.value.trim() !== label) {
        attempt(this.#robot.ask("rename", { label, to: name.value }), `Renamed to “${name.value.trim()}”.`);
      }
    };
    const forget = button("forget");
    forget.textContent = "Forget…";
    forget.onclick = () => {
      forget.textContent = "Forget it for good";
      forget.onclick = () => {
        dialog.close();
        attempt(this.#robot.ask("forget", { label }), `Forgot “${label}”, and its pictures.`);
      };
    };
    dialog.showModal();
  }
}
