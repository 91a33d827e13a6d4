// The brain's response made visible. The robot computes it only while this panel is open.

import { make, onChoice, part, press } from "./dom.js";
import { ignore } from "./messages.js";

/** @import {Robot} from "./robot.js" */
/** @import {Stage} from "./stage.js" */
/** @import {Attention} from "./types.js" */

const LAYERS = {
  bottom_up: "Evidence: how well the picture matches what was learned.",
  top_down: "Expectation: where the last answer, or your goal, says to look.",
  combined:
    "The two blended by alpha, at one size for each name. The robot tries more sizes and keeps hold of its thing, so its box can be away from the brightest place.",
};

/** Places. */
const SKIRT = 4;

/** The renewals between one fetch of the weights and the next. */
const WEIGHTS_EVERY = 2;

export class AttentionPanel {
  /** @type {keyof typeof LAYERS} */
  #layer = "combined";
  /** @type {Attention | undefined} */
  #last;
  #renewals = 0;
  #weights = "";
  #robot;
  #stage;

  /**
   * @param {Robot} robot
   * @param {Stage} stage
   */
  constructor(robot, stage) {
    this.#robot = robot;
    this.#stage = stage;
    const choose = (/** @type {string} */ layer) => {
      this.#layer = /** @type {keyof typeof LAYERS} */ (layer);
      press("layers", layer);
      part("layer").textContent = LAYERS[this.#layer];
      this.#last && this.show(this.#last);
    };
    onChoice("layers", choose);
    choose(this.#layer);
  }

  renew() {
    if (part("attention").hidden) {
      this.#renewals = 0;
      this.#stage.overlay(undefined);
      return;
    }
    this.#robot.ask("inspect").catch(ignore);
    if (this.#renewals++ % WEIGHTS_EVERY === 0) {
      this.#showWeights().catch(ignore);
    }
  }

  async #showWeights() {
    const { pictures = [] } = await this.#robot.ask("weights");
    if (JSON.stringify(pictures) !== this.#weights) {
      this.#weights = JSON.stringify(pictures);
      const figures = pictures.map(({ title, image }) =>
        make(
          "figure",
          {},
          make("img", { src: `data:image/png;base64,${image}`, alt: "" }),
          make("figcaption", {}, title),
        ),
      );
      part("weights").replaceChildren(...figures);
    }
  }

  /** @param {Attention} a */
  show(a) {
    if (part("attention").hidden) {
      return;
    }
    this.#last = a;
    this.#stage.overlay({ picture: heat(a[this.#layer], a.cols, a.rows), covers: a.covers });
    const bars = Object.entries(a.tm).flatMap(([label, value]) => [
      make("span", {}, label),
      make("progress", { value, ariaLabel: label }),
    ]);
    part("tm").replaceChildren(...bars);
    const percent = (/** @type {number[] | null} */ pair, /** @type {string} */ between) =>
      pair?.map((v) => `${Math.round(100 * v)}%`).join(between) ?? "silent";
    part("lm").textContent = percent(a.lm, ", ");
    part("sm").textContent = percent(a.sm, " × ");
    part("neurons").textContent = `${a.neurons} of ${a.capacity} in use`;
    part("tick").textContent = `${a.tick_ms.toFixed(2)} ms`;
  }
}

/**
 * Colours a map from a dark veil, for its lowest response, through purple and orange to pale yellow.
 * A peak is one place wide, so each is given a skirt that the back row can see.
 * @param {string} base64 a byte for each place
 * @param {number} cols
 * @param {number} rows
 */
function heat(base64, cols, rows) {
  const pixels = new ImageData(cols, rows);
  const map = Array.from(atob(base64), (byte) => byte.charCodeAt(0) / 255);
  const floor = Math.min(...map, 0.9);
  map.forEach((_, i) => {
    let v = 0;
    for (let y = Math.max(Math.floor(i / cols) - SKIRT, 0); y <= Math.min(i / cols + SKIRT, rows - 1); y++) {
      for (let x = Math.max((i % cols) - SKIRT, 0); x <= Math.min((i % cols) + SKIRT, cols - 1); x++) {
        const away = ((x - (i % cols)) ** 2 + (y - Math.floor(i / cols)) ** 2) / SKIRT ** 2;
        v = Math.max(v, ((map[y * cols + x] - floor) / (1 - floor)) * Math.exp(-3 * away));
      }
    }
    v = Math.min(2.2 * v ** 1.6, 1); // a fair match is bright, and the clutter under it dim
    const blue = 40 + 420 * v * Math.max(1 - 1.9 * v, 0) + 500 * Math.max(v - 0.7, 0);
    pixels.data.set([20 + 520 * v, 20 + 420 * Math.max(v - 0.45, 0), blue, 165 + 40 * v], 4 * i);
  });
  const canvas = make("canvas", { width: cols, height: rows });
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas;
}
