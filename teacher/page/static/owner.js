// The owner's panel: the head, the brain's temper, and its file.

import { attempt, button, find, make, onChoice, part, press, tell } from "./dom.js";

/** @import {Robot, State} from "./robot.js" */

/** Degrees for each tap of an arrow. */
const NUDGE = 5;
/** @type {Record<string, object>} */
const ARROWS = { left: { pan: -NUDGE }, right: { pan: NUDGE }, up: { tilt: NUDGE }, down: { tilt: -NUDGE } };
const LARGEST_UPLOAD = 64 << 20;
const WAY_BACK = "“Bring back the last” undoes this.";

export class OwnerPanel {
  #alpha = find("alpha", HTMLInputElement);
  #sliding = false;
  #paused = false;

  /** @param {Robot} robot */
  constructor(robot) {
    onChoice("head", async (order) => {
      const done = await attempt(robot.ask("head", order in ARROWS ? { by: ARROWS[order] } : { do: order }));
      if (done && order === "free") {
        attempt(robot.ask("follow", { on: true }));
      }
    });
    button("calibrate").onclick = async () => {
      const result = part("calibration");
      [result.className, result.textContent] = ["soft", "The head swings for about 12 seconds. Keep the scene still."];
      [result.className, result.textContent] = await robot.ask("calibrate").then(
        (answer) => ["soft", answer.report ?? ""],
        (error) => ["wrong", `Not calibrated: ${error.message}.`],
      );
    };
    this.#alpha.oninput = () => {
      this.#sliding = true;
      part("alpha-is").textContent = this.#alpha.value;
    };
    this.#alpha.onchange = async () => {
      await attempt(robot.ask("set", { alpha: this.#alpha.valueAsNumber }));
      this.#sliding = false;
    };
    onChoice("learning", (learning) => attempt(robot.ask("set", { learning })));
    button("pause").onclick = () => attempt(robot.ask("set", { paused: !this.#paused }));
    button("step").onclick = () => attempt(robot.ask("step"));
    button("download").onclick = () => attempt(robot.ask("download"));
    button("new").onclick = () => attempt(robot.ask("new"), `It has a new brain. ${WAY_BACK}`);
    button("restore").onclick = () => attempt(robot.ask("restore"), "The last brain is back.");

    const chooser = find("file", HTMLInputElement);
    for (const [verb, done] of Object.entries({ replace: "Replaced.", merge: "Merged." })) {
      button(verb).onclick = () => {
        chooser.value = "";
        chooser.onchange = () => {
          const file = chooser.files?.[0];
          if (file && file.size > LARGEST_UPLOAD) {
            tell("That file is over 64 MB, which is the most that can be sent.", true);
          } else if (file) {
            tell("Sending…");
            attempt(robot.ask(verb, {}, file), `${done} ${WAY_BACK}`);
          }
        };
        chooser.click();
      };
    }
  }

  /** @param {State} state */
  show(state) {
    part("forbidden").hidden = state.owner_commands;
    find("head", HTMLFieldSetElement).disabled = state.head === "none";
    button("calibrate").disabled = state.head === "none" || state.head === "calibrating";
    button("calibrate").textContent = state.head === "calibrating" ? "Calibrating…" : "Calibrate";
    press("head", button("calibrate").disabled ? "" : state.head === "free" && state.follow ? "free" : "stop");
    if (!this.#sliding) {
      part("alpha-is").textContent = this.#alpha.value = String(state.alpha);
    }
    press("learning", state.learning);
    this.#paused = state.paused;
    button("pause").ariaPressed = String(state.paused);
    button("restore").disabled = !state.previous;
  }

  /** @param {Blob} file */
  save(file) {
    const href = URL.createObjectURL(file);
    make("a", { href, download: `${part("robot").textContent}.brain` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
