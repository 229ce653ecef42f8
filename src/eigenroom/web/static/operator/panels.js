// The parts of the operator's view that are text: people, events, the loop's state and the devices' health.

import { byId, element, setText } from "../dom.js";
import { colourOf } from "./marks.js";

const MOST_EVENTS = 100;
const LOOPS = {
  closed: ["closed loop", "good"],
  open: ["open loop", ""],
  home: ["at home", ""],
  manual: ["steered by hand", "warn"],
  lost: ["subject lost", "warn"],
};
const SENTENCES = {
  enter: () => "enters",
  leave: () => "leaves",
  look: ({ zone }) => (zone === "away" ? "looks away" : `looks at ${zone ?? "the screen"}`),
  dwell: ({ zone }) => `dwells on ${zone}`,
  name: ({ name }) => (name ? `is ${name}` : "is not known"),
  raise_hand: ({ hand }) => `raises the ${hand} hand`,
  point: ({ zone }) => (zone && zone !== "away" ? `points at ${zone}` : "points"),
  marker: ({ label }) => `Marker: ${label}`,
  warning: ({ message }) => message,
};
const personButtons = new Map();

/** One button a person. Each lasts as long as its person, so keyboard focus stays put. */
export function showPeople({ record, subject }, follow) {
  for (const [id, button] of personButtons) {
    if (record.people.some((person) => person.id === id)) continue;
    button.remove();
    personButtons.delete(id);
  }
  for (const { id, name, look } of record.people) {
    if (!personButtons.has(id)) personButtons.set(id, byId("people").appendChild(personButton(id, follow)));
    const button = personButtons.get(id);
    button.setAttribute("aria-pressed", id === subject);
    setText(button.children[1], name ?? `Person ${id}`);
    setText(button.children[2], look?.zone ?? "");
  }
  byId("nobody").hidden = record.people.length > 0;
}

function personButton(id, follow) {
  const parts = ["badge", "who", "muted"].map((className) => element("span", { className }));
  parts[0].append(id);
  const button = element("button", { title: "Follow this person", onclick: () => follow(id) }, ...parts);
  button.style.setProperty("--colour", colourOf(id));
  return button;
}

export function showCamera({ record: { camera }, virtual }) {
  const [words, mood] = camera ? LOOPS[camera.loop] : ["virtual camera", ""];
  setText(byId("loop"), words);
  byId("loop").className = `chip ${mood}`;
  setText(byId("close-up-title"), virtual ? "Virtual close-up" : "Close-up");
  const angles = Object.entries({ pan: camera?.pan_deg, tilt: camera?.tilt_deg, view: camera?.hfov_deg });
  const known = angles.filter(([, angle]) => angle != null);
  setText(byId("aim"), known.map(([name, angle]) => `${name} ${angle.toFixed(1)}°`).join(" · "));
  const pressed = { manual: "pause", home: "home" }[camera?.loop] ?? "resume";
  for (const id of ["resume", "pause", "home"]) byId(id).setAttribute("aria-pressed", id === pressed);
}

export function logEvents({ events, time_s }) {
  const list = byId("events");
  for (const event of events) {
    const clock = `${Math.floor(time_s / 60)}:${`${Math.floor(time_s % 60)}`.padStart(2, "0")}`;
    const who = element("b", {}, event.id == null ? "" : `${event.id} `);
    if (event.id != null) who.style.color = colourOf(event.id);
    const className = event.type === "warning" ? "warn" : "";
    const sentence = element("span", { className }, who, SENTENCES[event.type]?.(event) ?? event.type);
    list.prepend(element("li", {}, element("time", {}, clock), sentence));
    list.children[MOST_EVENTS]?.remove();
  }
}

export function showStatus({ frames_per_s, delay_s, health }) {
  const rate = frames_per_s ? `${Math.round(frames_per_s)} frames/s` : "no pictures";
  Object.assign(byId("rate"), { hidden: false, textContent: rate, className: frames_per_s ? "chip" : "chip bad" });
  Object.assign(byId("delay"), { hidden: delay_s == null, textContent: `delay ${Math.round(delay_s * 1000)} ms` });
  const cause = health.find(({ ok }) => !ok)?.detail ?? "";
  setText(byId("stale"), frames_per_s ? "" : `No pictures are arriving, so nothing here is live. ${cause}`);
  document.documentElement.classList.toggle("stale", !frames_per_s);
  const items = health.toSorted((one, other) => one.ok - other.ok).map(({ name, ok, detail, dropped }) => {
    const notes = [ok ? "" : "not working", detail, dropped ? `${dropped} dropped` : ""].filter(Boolean).join(" · ");
    const words = element("span", {}, name, element("span", { className: "muted" }, notes));
    return element("li", { className: ok ? "" : "bad", title: notes }, words);
  });
  byId("health").replaceChildren(...items);
}
