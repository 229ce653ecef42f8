// Placing the active camera.

import { byId, element, setText } from "../dom.js";
import { enable, fill, numbers, onSubmit, placeText, rebuild, riseWatcher, setVerdict, tabs } from "./parts.js";
import { act, redraw, running, session } from "./session.js";
import { errorText, errorTone } from "./wide-fit.js";

const form = byId("active-form");
const WANTED_PLACES = 5;
const rose = riseWatcher();
let report = null;

function fillNumbers({ active, active_placed }) {
  const [x, y, z] = active?.position_m ?? [];
  if (active) fill(form, { ...active, x, y, z });
  form.elements.together.checked = active_placed && !active.position_m;
}

const method = tabs(byId("active-tabs"), () => {
  if (session.state.routine) act("stop");
  if (report?.refusal) report = null;
  fillNumbers(session.state);
});

onSubmit(byId("aiming-form"), async () => {
  if (await act("start-aiming")) report = null;
});

async function placeByNumbers() {
  const { x, y, z, ...zero } = numbers(form, "x", "y", "z", "pan_deg", "tilt_deg");
  if (await act("active-numbers", { position_m: form.elements.together.checked ? null : [x, y, z], ...zero })) report = null;
}

onSubmit(form, placeByNumbers);
form.onchange = () => {
  redraw(); // so that only the fields in use are checked
  if (session.state.active_placed && form.checkValidity()) placeByNumbers(); // or Next would drop the edit
};

async function solve() {
  report = (await act("finish-aiming")) ?? { refusal: session.problem, disagreement_cm: [] };
  session.problem = "";
  redraw();
}

export const activeText = ({ position_m, pan_deg, tilt_deg }) =>
  `${position_m ? placeText(position_m) : "with the wide camera"}; its zero points at pan ${pan_deg}°, tilt ${tilt_deg}°`;

function verdict({ active, active_placed, routine }) {
  if (report?.refusal) return ["bad", `Not good enough. ${report.refusal}`];
  if (!active_placed || routine) return ["", ""];
  const place = `The camera is ${activeText(active)}.`;
  return report ? ["good", `Good: expect it to aim within about ${report.doubt_deg.toFixed(1)}°. ${place}`] : ["", place];
}

function gapRow(cm, index) {
  const cells = [index + 1, errorText(cm), `${report.errors_deg[index].toFixed(2)}°`];
  return element("tr", {}, ...cells.map((text, column) => element("td", { className: column ? errorTone(cm) : "" }, text)));
}

export const active = {
  title: "Active camera",
  applies: (state) => Boolean(state.active),
  ready: (state) => state.active_placed && !report?.refusal,
  load: fillNumbers,
  draw(state) {
    const [aiming, gaps] = [running("aiming"), report?.disagreement_cm ?? []];
    if (rose(aiming?.count ?? 0) && aiming.count >= WANTED_PLACES) solve();
    byId("active-tabs").hidden = !state.cameras.active;
    if (!state.cameras.active) method.choose("numbers");
    enable(form.elements.place, !form.elements.together.checked);
    setText(byId("start-aiming"), aiming || report ? "Start again" : "Start: the camera will move");
    byId("start-aiming").className = aiming || report ? "" : "primary";
    byId("aimed").value = (aiming?.count ?? gaps.length) / WANTED_PLACES;
    byId("gaps").hidden = !gaps.length;
    rebuild(byId("gaps").tBodies[0], report, () => gaps.map(gapRow));
    setVerdict(byId("active-verdict"), ...verdict(state));
    const place = (floor_m, index) => ({ floor_m, text: `${index + 1}`, tone: errorTone(gaps[index]) });
    return { places: (report?.heads_m ?? aiming?.places_m ?? []).map(place) };
  },
};
