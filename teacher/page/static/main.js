// Joins the robot, the picture and the panels, and says in plain words what is wrong.

import { AttentionPanel } from "./attention.js";
import { Cards } from "./cards.js";
import { attempt, button, ignore, make, onChoice, part, press } from "./dom.js";
import { OwnerPanel } from "./owner.js";
import { Robot } from "./robot.js";
import { Teaching } from "./teaching.js";

/** @import {News, Sight, State} from "./robot.js" */

/** Well inside the robot's leases on previews, attention and a pinned frame. */
const RENEW_MS = 1000;
const UNPAIRED =
  "This page needs a paired link. If you used one, it is mistyped or has been renewed. The robot's owner gets them with “wwn pair”.";
const ROLES = ["viewer", "teacher", "owner"];

/** @type {State | null} Null while the robot cannot be reached. */
let state = null;
let robotsShown = "";

const robot = new Robot({
  news: showNews,
  lost(why) {
    state = null;
    showLobby(why === "unpaired" ? UNPAIRED : "");
    showTrouble(why === "full" ? "Too many pages are open. Waiting…" : "The robot cannot be reached. Trying again…");
  },
  preview(preview) {
    showSight(preview.caption);
    teaching.stage.show(preview);
  },
  attention: (a) => attention.show(a),
  file: (file) => owner.save(file),
});
const teaching = new Teaching(robot, () => {
  if (teaching.naming) {
    openTab("things");
  }
  showHint();
});
const attention = new AttentionPanel(robot, teaching.stage);
const owner = new OwnerPanel(robot);
const cards = new Cards(robot, (label) => {
  label && teaching.naming ? teaching.name(label) : attempt(robot.ask("lesson", { say: "look-for", label }));
});

function renew() {
  teaching.renew();
  if (state?.pictures && !document.hidden) {
    robot.ask("watch").catch(ignore);
    attention.renew();
  }
}
setInterval(renew, RENEW_MS);

/** @param {string} tab */
function openTab(tab) {
  press("tabs", tab);
  for (const id of ["things", "attention", "owner"]) {
    part(id).hidden = id !== tab;
  }
  part("temper").hidden = tab === "things";
  renew();
}
button("follow").onclick = () => attempt(robot.ask("follow", { on: !state?.follow }));
onChoice("tabs", openTab);

function showHint() {
  const known = Boolean(state?.labels.length);
  const idle = `Drag a box round something to teach it.${known ? " Tap a card to look for it." : ""}`;
  part("hint").textContent = teaching.naming ? `Type its name${known ? ", or tap its card" : ""}.` : idle;
}

/** @param {Sight} sight */
function showSight({ label, confidence = 0 }) {
  const moving = state?.head === "free" && state.follow;
  const found = `${moving ? "Following" : "Sees"} ${label} · ${Math.round(100 * confidence)}%`;
  const words = label ? found : state?.goal ? `Looking for ${state.goal}…` : "Nothing known in view";
  part("seeing").textContent = state?.paused ? `Paused · ${words}` : words;
}

/** @param {string} words */
function showTrouble(words) {
  part("trouble").textContent = words;
  part("trouble").hidden = !words;
  if (!state) {
    part("seeing").textContent = "";
  }
}

/**
 * @param {string} words with none, the robot is shown instead
 * @param {Record<string, boolean>} robots
 */
function showLobby(words, robots = {}) {
  part("lobby").hidden = !words;
  part("main").hidden = Boolean(words);
  part("welcome").textContent = words;
  if (JSON.stringify(robots) !== robotsShown) {
    robotsShown = JSON.stringify(robots);
    const choices = Object.entries(robots).map(([id, available]) =>
      make("button", { onclick: () => location.assign(`?robot=${id}`) }, available ? id : `${id} (offline)`),
    );
    part("robots").replaceChildren(...choices);
  }
}

/** @param {News} news */
function troubleOf({ connected, available, state }) {
  if (connected === null) {
    return "";
  }
  if (!connected) {
    return "The MQTT broker cannot be reached. Trying again…";
  }
  if (!available || !state) {
    return "The robot is offline.";
  }
  const blind = "Pictures are not sent to this broker. To allow it, start wwn with --share-pictures.";
  const deaf = state.learning === "nothing" ? ["Learning is switched off."] : [];
  return [...state.problems, ...(state.pictures ? [] : [blind]), ...deaf].join("\n");
}

/** @param {News} news */
function showNews(news) {
  if (!news.id) {
    const found = Object.keys(news.robots ?? {}).length > 0 ? "Choose a robot." : "No robot is on this broker yet.";
    showLobby(news.connected === false ? troubleOf(news) : found, news.robots ?? {});
    return;
  }
  const before = state;
  state = news.connected && news.available ? news.state : null;
  showLobby("");
  showTrouble(troubleOf(news));
  part("robot").textContent = news.id;
  for (const element of document.querySelectorAll("[data-role]")) {
    element.toggleAttribute(
      "hidden",
      ROLES.indexOf(news.role) < ROLES.indexOf(element.getAttribute("data-role") ?? ""),
    );
  }
  teaching.show(state, news.role !== "viewer");
  showHint();
  if (!state) {
    return;
  }
  if (state.boot !== before?.boot) {
    robot.revision = 0;
    renew();
  }
  cards.show(state, news.role !== "viewer");
  owner.show(state);
  button("follow").ariaPressed = String(state.follow);
  button("follow").hidden = state.head === "none" || news.role === "viewer";
  const saved = state.saved !== null && state.saved >= robot.revision ? "Saved." : "Saving…";
  part("saved").textContent = state.saved === null ? "This brain is not saved." : robot.revision ? saved : "";
  if (news.sight) {
    showSight(news.sight);
  }
}
