// The steps, and moving between them.
//
// A step may have: title; applies(state); load(state), once; draw(state), which may return what to show on the views;
// ready(state), for whether later steps are open; and leave(), which resolves to false to stay.

import { byId, element, setText } from "../dom.js";
import { active } from "./active.js";
import { cameras, desk } from "./cameras.js";
import { looks } from "./looks.js";
import { rebuild } from "./parts.js";
import { save } from "./save.js";
import { screen } from "./screen.js";
import { act, onState, poll, redraw, session, stopPolling } from "./session.js";
import { drawViews } from "./views.js";
import { wide } from "./wide.js";

const STEPS = { desk, cameras, screen, wide, active, save, looks };
const PATHS = { room: ["cameras", "screen", "wide", "active", "save", "looks"], desk: ["desk", "save", "looks"] };
let kind = "room";
let current = "start";
let lastNews = "";
let loaded = false;

const path = (state) => PATHS[kind].filter((name) => STEPS[name].applies?.(state) ?? true);
const isReady = (name) => STEPS[name].ready?.(session.state) ?? true;

async function go(name) {
  const names = path(session.state);
  const onwards = names.indexOf(name) > names.indexOf(current);
  if (onwards && (await STEPS[current]?.leave?.()) === false) return;
  if (session.state.routine) await act("stop");
  show(onwards && !path(session.state).includes(name) ? "save" : name);
}

function show(name) {
  current = name;
  session.problem = "";
  for (const section of document.querySelectorAll("[data-step]")) section.hidden = section.dataset.step !== name;
  redraw();
  document.querySelector(`[data-step="${name}"] h3`).focus({ preventScroll: true });
  scrollTo(0, 0);
}

function drawSteps(names) {
  const open = names.map((_, index) => names.slice(0, index).every(isReady));
  const button = (name, index) =>
    element(
      "button",
      { disabled: !open[index], ariaCurrent: name === current ? "step" : null, onclick: () => go(name) },
      element("b", {}, index + 1),
      element("span", {}, STEPS[name].title),
    );
  rebuild(byId("steps"), [names, open, current], () => (names.includes(current) ? names.map(button) : []));
}

function drawFooter(state, names) {
  const at = names.indexOf(current);
  const following = names[at + 1];
  byId("footer").hidden = at < 0;
  byId("back").onclick = () => go(names[at - 1] ?? "start");
  byId("stop").hidden = !state.routine;
  byId("finish").hidden = !(state.saved && at >= names.indexOf("save"));
  byId("finish").className = "primary";
  const next = Object.assign(byId("next"), { hidden: !following, onclick: () => go(following) });
  next.disabled = at < 0 || session.waiting > 0 || !(STEPS[current].leave || isReady(current));
  next.className = following === "looks" || next.disabled ? "" : "primary";
  setText(next, following === "looks" ? STEPS.looks.title : "Next");
  setText(byId("busy"), session.waiting ? "Working…" : "");
}

function drawHealth({ health }) {
  const shown = health.filter(({ ok }) => current === "cameras" || (!ok && current in STEPS));
  const line = ({ name, ok, detail }) =>
    element("li", {}, element("b", { className: ok ? "good" : "bad" }, `${ok ? "✓" : "✗"} ${name}`), ` ${detail}`);
  rebuild(byId("health"), shown.map(({ name, ok, detail }) => [name, ok, detail]), () => shown.map(line));
}

/** The news lies under the step's form, which may be longer than the window. */
function revealNews({ health, trouble }) {
  const problem = session.problem || trouble;
  const news = problem || health.flatMap(({ name, ok }) => (ok ? [] : name)).join();
  if (news && news !== lastNews) byId(problem ? "problem" : "health").scrollIntoView({ block: "nearest" });
  lastNews = news;
}

onState((state) => {
  if (!loaded) Object.values(STEPS).forEach((step) => step.load?.(state));
  loaded = true;
  const names = path(state);
  byId("views").hidden = !(current in STEPS);
  byId("main").dataset.at = current;
  drawViews(state, STEPS[current]?.draw?.(state) ?? {});
  drawSteps(names);
  drawFooter(state, names);
  drawHealth(state);
  byId("offline").hidden = !session.offline;
  setText(byId("problem"), session.problem || state.trouble);
  revealNews(state);
  document.querySelectorAll(".file").forEach((node) => setText(node, state.file));
  document.querySelectorAll(".command").forEach((node) => setText(node, state.command));
});

for (const name of Object.keys(PATHS)) {
  byId(`choose-${name}`).onclick = () => {
    kind = name;
    show(PATHS[name][0]);
  };
}
byId("stop").onclick = () => act("stop");
byId("finish").onclick = async () => {
  if (!(await act("finish"))) return;
  stopPolling();
  show("done");
};
// A browser set to English drops a decimal comma, so that 0,5 becomes 5.
addEventListener("beforeinput", (event) => {
  if (event.target.type !== "number" || !event.data?.includes(",")) return;
  if (document.execCommand("insertText", false, event.data.replaceAll(",", "."))) event.preventDefault();
});
addEventListener("pagehide", () => session.state?.routine && navigator.sendBeacon("/do/stop", "{}"));
poll();
