// The owner's controls for the brain as a whole: its file, and the brains that are set aside.

import { button, few, find, make, part, thumbnail } from "./dom.js";
import { agrees, attempt, ignore, show, tell } from "./messages.js";

/** @import {Robot} from "./robot.js" */
/** @import {Answer, SetAside, State} from "./types.js" */

/** How many of a brain's names are spelled out. */
const MOST_NAMES = 8;
const NEWS_WITHIN_MS = 200;

export class BrainsPanel {
  /** @type {State | undefined} */
  #state;
  /** @type {Map<string, {row: HTMLElement, pictures: HTMLElement, isFetched: boolean}>} By boot, id and names. */
  #rows = new Map();
  #isFetching = false;
  #robot;

  /** @param {Robot} robot */
  constructor(robot) {
    this.#robot = robot;
    button("download").onclick = () => this.#download();
    button("new").onclick = () => this.#change("It has a new brain.", () => robot.ask("new", {}, "starting anew"));
    button("restore").onclick = () => this.#state && this.#restore(this.#state.set_aside[0]);
    button("replace").onclick = () => this.#choose("replace", "replacing the brain", "Replaced.");
    button("merge").onclick = () => this.#choose("merge", "merging a brain", "Merged.");
  }

  /** @param {State} state */
  show(state) {
    this.#state = state;
    const count = state.set_aside.length;
    button("restore").disabled = count === 0;
    button("merge").disabled = state.learning === "nothing";
    part("set-aside-title").hidden = count === 0;
    part("set-aside-title").textContent = `Set aside (${count} of ${state.most_set_aside}), newest first`;

    const keyOf = (/** @type {SetAside} */ brain) => JSON.stringify([state.boot, brain]);
    if (state.set_aside.map(keyOf).join() !== [...this.#rows.keys()].join()) {
      this.#rows = new Map(state.set_aside.map((b) => [keyOf(b), this.#rows.get(keyOf(b)) ?? this.#makeRow(b)]));
      part("set-aside").replaceChildren(...Array.from(this.#rows.values(), ({ row }) => row));
    }
    if (state.pictures && !part("owner").hidden) {
      this.#fetchPictures(state.set_aside).catch(ignore); // The next news tries again.
    }
  }

  /** @param {SetAside} brain */
  #makeRow(brain) {
    const pictures = make("div", {});
    const about = make("div", { className: "about" }, pictures, few(brain.labels, MOST_NAMES));
    const restore = make("button", { onclick: () => this.#restore(brain) }, "Bring back");
    return { row: make("div", { className: "brain" }, about, restore), pictures, isFetched: false };
  }

  /** @param {SetAside[]} brains in the order of their rows */
  async #fetchPictures(brains) {
    if (this.#isFetching) {
      return;
    }
    this.#isFetching = true;
    try {
      for (const [i, entry] of [...this.#rows.values()].entries()) {
        if (!entry.isFetched) {
          const { pictures = [] } = await this.#robot.ask("thumbnails", { id: brains[i].id });
          entry.pictures.replaceChildren(...pictures.map(({ image }) => thumbnail(image)));
          entry.isFetched = true;
        }
      }
    } finally {
      this.#isFetching = false;
    }
  }

  /**
   * Sends a request that changes the brain, and says how it ended.
   * @param {string} done what to say afterwards
   * @param {() => Promise<Answer>} send
   */
  async #send(done, send) {
    const before = this.#state?.set_aside.map(({ id }) => id) ?? [];
    show("Changing the brain…");
    if (await attempt(send())) {
      tell(done);
      // An upload's answer does not come by the socket, so it may be ahead of the news.
      await new Promise((resolve) => setTimeout(resolve, NEWS_WITHIN_MS));
      const isSetAside = this.#state?.set_aside.some(({ id }) => !before.includes(id));
      if (isSetAside && part("outcome").textContent === done) {
        tell(`${done} The brain before is set aside, and can be brought back.`);
      }
    }
  }

  /**
   * Changes the brain for another, after asking if that would delete the oldest of those set aside.
   * @param {string} done what to say afterwards
   * @param {() => Promise<Answer>} send
   */
  async #change(done, send) {
    const state = this.#state;
    if (state?.labels.length && state.set_aside.length >= state.most_set_aside) {
      const dropped = state.set_aside.slice(state.most_set_aside - 1).flatMap(({ labels }) => labels);
      const limit = `Only ${state.most_set_aside} brains can be set aside.`;
      const loss = `The oldest, which knows ${few(dropped, MOST_NAMES)}, will be deleted for good.`;
      if (!(await agrees(`${limit} ${loss} To keep it, bring it back and download it.`, "Delete the oldest"))) {
        return;
      }
    }
    await this.#send(done, send);
  }

  /** @param {SetAside} brain */
  #restore({ id }) {
    this.#send("That brain is back.", () => this.#robot.ask("restore", { id }, "bringing a brain back"));
  }

  /**
   * Has a file chosen, and sends it.
   * @param {string} verb
   * @param {string} what it does to the brain, in words
   * @param {string} done what to say afterwards
   */
  #choose(verb, what, done) {
    const chooser = find("file", HTMLInputElement);
    chooser.value = "";
    chooser.onchange = () => {
      const file = chooser.files?.[0];
      if (file) {
        this.#change(done, () => this.#robot.upload(verb, file, what));
      }
    };
    chooser.click();
  }

  async #download() {
    show("Downloading…");
    const file = await attempt(this.#robot.download(), "Downloaded.");
    if (file) {
      const href = URL.createObjectURL(file);
      make("a", { href, download: `${part("robot").textContent}.brain` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    }
  }
}
