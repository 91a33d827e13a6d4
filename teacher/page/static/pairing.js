// The secret that lets this browser in. The server keeps it in a cookie, which no script can read.

import { button, find, part } from "./dom.js";
import { ignore, tell } from "./messages.js";

/** @type {Record<string, string>} */
const DUTIES = {
  viewer: "a viewer, who watches",
  teacher: "a teacher, who teaches, renames and forgets",
  owner: "the owner, who also manages the head and the brain",
};

/** Has the server keep a secret, unless it keeps one that allows more. With none, the kept one lasts longer. */
const keep = (/** @type {string} */ secret) =>
  fetch("live/pairing", { method: "POST", body: JSON.stringify({ secret }) });

export class Pairing {
  /** The secret of the link that opened the page, or "". */
  offered = location.hash.slice(1);
  #isKept = false;
  #isPaired = false;

  constructor() {
    history.replaceState(null, "", location.pathname + location.search);
    addEventListener("hashchange", () => location.reload());
    button("role").onclick = () => {
      part("pairing").hidden = !part("pairing").hidden;
      scrollTo(0, 0);
    };
    part("pairing").onsubmit = (event) => {
      event.preventDefault();
      this.#paste(find("secret", HTMLInputElement).value);
    };
    button("unpair").onclick = () =>
      fetch("live/pairing", { method: "DELETE" }).then(() => location.reload(), tellUnreachable);
  }

  /** Moves the secret that an earlier release left in localStorage to the cookie. */
  async migrate() {
    const secret = localStorage.getItem("secret");
    if (secret !== null) {
      await keep(secret).then(() => localStorage.removeItem("secret"), ignore);
    }
  }

  /** @param {string | null} role null if the browser is not let in */
  show(role) {
    if (role && !this.#isKept) {
      this.#isKept = true;
      keep(this.offered).catch(() => {
        this.#isKept = false;
      });
    }
    if (!role || !this.#isPaired) {
      part("pairing").hidden = Boolean(role);
    }
    this.#isPaired = Boolean(role);
    button("role").hidden = button("unpair").hidden = !role;
    button("role").textContent = role ? `as ${role}` : "";
    part("paired").textContent = role
      ? `This browser is paired as ${DUTIES[role]}. For a lesser role, unpair it first.`
      : "";
  }

  /** @param {string} text a link, or only its secret */
  async #paste(text) {
    const response = await keep(text.slice(text.indexOf("#") + 1).trim()).catch(tellUnreachable);
    if (response?.ok) {
      location.reload();
    } else if (response) {
      tell("That secret is mistyped or has been renewed.", true);
    }
  }
}

const tellUnreachable = () => tell("The robot cannot be reached.", true);
