// The button that has the robot keep learning what it follows, for as long as it is held.

import { button } from "./dom.js";
import { reason, show, tell } from "./messages.js";

/** @import {Robot} from "./robot.js" */
/** @import {Stage} from "./stage.js" */

/** Well inside the robot's lease on keep-learning, even on a slow network. */
const RENEW_MS = 200;

export class Keeping {
  /** @type {{label: string, timer: number, hasBegun: boolean} | undefined} */
  #hold;
  #robot;
  #stage;

  /** @param {Robot} robot @param {Stage} stage */
  constructor(robot, stage) {
    this.#robot = robot;
    this.#stage = stage;
    const keep = button("keep");
    keep.onpointerdown = (event) => {
      if (!keep.disabled && event.isPrimary) {
        keep.setPointerCapture(event.pointerId);
        this.#start();
      }
    };
    keep.addEventListener("keydown", (event) => event.key === " " && !event.repeat && this.#start());
    keep.onpointerup = keep.onpointercancel = keep.onkeyup = keep.onblur = () => this.stop();
    keep.oncontextmenu = (event) => event.preventDefault();
    document.addEventListener("visibilitychange", () => this.stop());
  }

  /** Ends the hold, if there is one. @param {string} [why] unless its teacher has let go */
  stop(why) {
    if (!this.#hold) {
      return;
    }
    const { label, timer, hasBegun } = this.#hold;
    this.#hold = undefined;
    clearInterval(timer);
    button("keep").ariaPressed = "false";
    if (why) {
      tell(`${hasBegun ? "It has stopped learning" : "It is not learning"} “${label}”: ${why}.`, true);
    } else {
      tell(hasBegun ? `Finished learning “${label}”.` : "Keep the button held down while you turn the thing.");
    }
  }

  #start() {
    const { label, frame, boot } = this.#stage.caption ?? {};
    this.stop();
    if (!label) {
      tell("It is not following anything just now.", true);
      return;
    }
    const hold = { label, hasBegun: false, timer: setInterval(() => send({ renew: true }), RENEW_MS) };
    /** An answer counts only while its own hold lasts. @param {object} which the beginning, or a renewal */
    const send = async (which) => {
      try {
        const lesson = { say: "keep-learning", label, boot, ...which };
        const { unsure } = await this.#robot.ask("lesson", lesson, `teaching “${label}”`);
        if (hold === this.#hold) {
          hold.hasBegun = true;
          show(describeHold(label, this.#stage.caption?.label === label, unsure));
        }
      } catch (error) {
        if (hold === this.#hold) {
          this.stop(reason(error));
        }
      }
    };
    this.#hold = hold;
    button("keep").ariaPressed = "true";
    send({ frame });
  }
}

/** @param {string} label @param {boolean} isInSight */
function describeHold(label, isInSight, isUnsure = false) {
  if (!isInSight) {
    return `It has lost sight of “${label}”: turn it back.`;
  }
  if (isUnsure) {
    return `It is not sure enough of “${label}” to learn it: show all of it, slowly, or draw a new box.`;
  }
  return `Learning “${label}”: turn it slowly.`;
}
