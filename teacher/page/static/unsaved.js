// Keeps track of this tab's changes until they are on the robot's disk, and tells of any that a restart has lost.

import { button, few, part } from "./dom.js";

/** @import {State} from "./types.js" */

/**
 * @typedef {object} Change
 * @property {string} what it did, in words
 * @property {string} boot
 * @property {number} revision
 * @property {string} [resumedFrom] the boot whose save that boot began with
 */

export class Unsaved {
  #key = `unsaved${location.search}`;
  /** @type {Change[]} They are kept through a reload of the page. */
  #changes = JSON.parse(sessionStorage.getItem(this.#key) ?? "[]");
  #hasChanged = false;
  /** @type {State | undefined} */
  #state;

  constructor() {
    button("lost-seen").onclick = () => this.#keep(this.#changes.filter(({ boot }) => boot === this.#state?.boot));
  }

  /** @param {string} what @param {number} revision */
  add(what, revision) {
    if (this.#state) {
      const { boot, resumed } = this.#state;
      const others = this.#changes.filter((change) => change.what !== what || change.boot !== boot);
      this.#hasChanged = true;
      this.#keep([...others, { what, boot, revision, resumedFrom: resumed?.boot }]);
    }
  }

  /** @param {State} state */
  show(state) {
    this.#state = state;
    this.#keep(this.#changes);
  }

  /** Keeps those changes that are not known to be on disk, and says how things stand. @param {Change[]} changes */
  #keep(changes) {
    if (!this.#state) {
      return;
    }
    const { boot, saved, resumed } = this.#state;
    const onDisk = (/** @type {string} */ of) => (of === boot ? saved : of === resumed?.boot ? resumed.revision : 0);
    this.#changes = changes.filter((change) => change.revision > (onDisk(change.boot) ?? 0));
    sessionStorage.setItem(this.#key, JSON.stringify(this.#changes));

    const lost = this.#changes.filter((change) => change.boot !== boot);
    const progress = this.#changes.length > lost.length ? "Saving…" : this.#hasChanged && !lost.length ? "Saved." : "";
    part("saved").textContent = saved === null ? "This brain is not saved." : progress;

    // The brain file tells only of the last boot that saved it, so of a boot before that nothing is known.
    const isSure = lost.every((change) => [change.boot, change.resumedFrom].includes(resumed?.boot));
    const whats = few([...new Set(lost.map(({ what }) => what))], 4);
    part("lost").hidden = lost.length === 0;
    part("lost-words").textContent = isSure
      ? `The robot restarted before it had saved this, so it is lost: ${whats}. Please do it again.`
      : `The robot has restarted, and may not have saved this: ${whats}. Please check it.`;
  }
}
