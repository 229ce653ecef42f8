// Placing the wide camera: the choice of method, typed numbers, and the verdict.

import { byId } from "../dom.js";
import { drawFloor, loadFloor, solveFloor } from "./floor.js";
import { drawLens, onLensChange } from "./lens.js";
import { fill, numbers, onSubmit, setVerdict, tabs, wideText } from "./parts.js";
import { act, session } from "./session.js";
import { drawWalk, solveWalk } from "./walk.js";
import { fit } from "./wide-fit.js";

const form = byId("wide-form");
const method = tabs(byId("wide-tabs"), () => {
  const { wide, routine } = session.state;
  if (routine) act("stop");
  if (wide) fill(form, { ...wide, x: wide.position_m[0], y: wide.position_m[1], z: wide.position_m[2] });
  if (fit.report?.refusal) fit.report = null;
});

async function placeByNumbers() {
  const { x, y, z, ...angles } = numbers(form, "x", "y", "z", "pan_deg", "tilt_deg", "roll_deg", "hfov_deg");
  if (await act("wide-numbers", { position_m: [x, y, z], ...angles })) fit.report = null;
}

onSubmit(form, placeByNumbers);
form.onchange = () => session.state.wide && form.checkValidity() && placeByNumbers(); // or Next would drop the edit
const solveAgain = () => ({ floor: solveFloor, walk: solveWalk, numbers: () => {} })[method.chosen]();
onLensChange(solveAgain);
onSubmit(byId("height-form"), () => {});
byId("height-form").onchange = solveAgain;

function verdict({ wide, lens_changed }) {
  if (fit.report?.refusal) return ["bad", `Not good enough. ${fit.report.refusal}`];
  if (!wide) return ["", ""];
  if (lens_changed) return ["warn", "The lens has changed. Place the camera again, by any method, to use it."];
  const place = `The camera is ${wideText(wide)}.`;
  if (Math.abs(wide.pan_deg) > 100) {
    return ["warn", `${place} So it faces the screen and sees people's backs. If it does not, the marks are swapped.`];
  }
  if (!fit.report) return ["", `${place} The grid's squares should measure one metre on the floor.`];
  if (fit.report.caution) return ["warn", `${place} Is that right? ${fit.report.caution}`];
  return ["good", `Good: expect positions within about ${Math.ceil(fit.report.doubt_cm)} cm. ${place}`];
}

export const wide = {
  title: "Wide camera",
  ready: (state) => Boolean(state.wide) && !state.lens_changed && !fit.report?.refusal,
  load: loadFloor,
  draw(state) {
    form.elements.hfov_deg.disabled = state.lens_hfov_deg !== null;
    setVerdict(byId("wide-verdict"), ...verdict(state));
    const shown = { floor: drawFloor, walk: drawWalk, numbers: () => ({}) }[method.chosen](state);
    return { grid: !fit.report?.refusal && !state.routine, ...shown, ...drawLens(state) };
  },
};
