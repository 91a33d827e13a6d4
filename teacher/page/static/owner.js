// The owner's controls for the head and the brain's parameters.

import { button, find, onChoice, part, press } from "./dom.js";
import { attempt, reason } from "./messages.js";
import { isCaused } from "./robot.js";
import { isFollowing } from "./words.js";

/** @import {Robot} from "./robot.js" */
/** @import {State} from "./types.js" */

/** Degrees for each tap of an arrow. */
const NUDGE = 5;
/** @type {Record<string, object>} */
const ARROWS = { left: { pan: -NUDGE }, right: { pan: NUDGE }, up: { tilt: NUDGE }, down: { tilt: -NUDGE } };

export class OwnerPanel {
  #alpha = find("alpha", HTMLInputElement);
  #isSendingAlpha = false;
  #paused = false;
  #robot;

  /** @param {Robot} robot */
  constructor(robot) {
    this.#robot = robot;
    onChoice("head", (order) =>
      order === "free"
        ? this.follow()
        : attempt(robot.ask("head", order in ARROWS ? { by: ARROWS[order] } : { do: order })),
    );
    button("calibrate").onclick = () => this.#calibrate();
    this.#alpha.oninput = () => this.#sendAlpha();
    onChoice("learning", (learning) => attempt(robot.ask("set", { learning })));
    button("pause").onclick = () => attempt(robot.ask("set", { paused: !this.#paused }));
    button("step").onclick = () => attempt(robot.ask("step"));
  }

  /** Lets go of the head, and has it follow. Both are sent at once, so that a later Stop cannot come between them. */
  follow() {
    return attempt(Promise.all([this.#robot.ask("head", { do: "free" }), this.#robot.ask("follow", { on: true })]));
  }

  /** @param {State} state */
  show(state) {
    part("forbidden").hidden = state.owner_commands;
    find("head", HTMLFieldSetElement).disabled = state.head === "none";
    button("calibrate").disabled = state.head === "none" || state.head === "calibrating";
    button("calibrate").textContent = state.head === "calibrating" ? "Calibrating…" : "Calibrate";
    press("head", button("calibrate").disabled ? "" : isFollowing(state) ? "free" : "stop");
    if (!this.#isSendingAlpha) {
      part("alpha-is").textContent = this.#alpha.value = String(state.alpha);
    }
    press("learning", state.learning);
    this.#paused = state.paused;
    button("pause").ariaPressed = String(state.paused);
  }

  async #calibrate() {
    const result = part("calibration");
    result.className = "soft";
    result.textContent = "The head swings for about 12 seconds. Keep the scene still.";
    try {
      result.textContent = (await this.#robot.ask("calibrate")).report ?? "";
    } catch (error) {
      result.className = "wrong";
      result.textContent = `${isCaused(error, "unanswered") ? "No result" : "Not calibrated"}: ${reason(error)}.`;
    }
  }

  /** Sends the slider's value while it moves, one request at a time, until the robot has the last. */
  async #sendAlpha() {
    part("alpha-is").textContent = this.#alpha.value;
    if (this.#isSendingAlpha) {
      return;
    }
    this.#isSendingAlpha = true;
    for (let alpha = -1; alpha !== this.#alpha.valueAsNumber; ) {
      alpha = this.#alpha.valueAsNumber;
      await attempt(this.#robot.ask("set", { alpha }));
    }
    this.#isSendingAlpha = false;
  }
}
