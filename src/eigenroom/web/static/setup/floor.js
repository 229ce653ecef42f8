// Floor points: clicked in the picture, and measured in the room.

import { byId, element, setText } from "../dom.js";
import { enable, fill, numbers, onSubmit } from "./parts.js";
import { redraw } from "./session.js";
import { magnify, pixelAt, scale } from "./views.js";
import { errorsCm, errorText, errorTone, fit, solve } from "./wide-fit.js";

const [form, view] = ["floor-form", "wide-view"].map(byId);
const CORNERS = 4;
const GRAB_PX = 18;
const RUG = ["near_m", "aside_m", "width_m", "depth_m"];
const blank = () => ({ floor_m: [null, null], pixel: [null, null] });
const whole = (pair) => pair.every((value) => value !== null);
const isRectangle = () => form.elements.rectangle.checked;
let points = Array.from({ length: CORNERS }, blank);
let dragged = null;

const complete = () => points.filter(({ floor_m, pixel }) => whole(floor_m) && whole(pixel));

export function solveFloor() {
  const used = complete();
  if (used.length >= CORNERS) {
    solve("points", { pixels: used.map(({ pixel }) => pixel), floor_m: used.map(({ floor_m }) => floor_m) });
  } else if (fit.action === "points") {
    fit.report = null;
  }
  redraw();
}

/** Numbered from the corner that is near the screen and on the left, for someone who faces it. */
function measureRectangle() {
  const { near_m, aside_m, width_m, depth_m } = numbers(form, ...RUG);
  const known = near_m !== null && width_m > 0 && depth_m > 0;
  [[0, -0.5], [0, 0.5], [1, 0.5], [1, -0.5]].forEach(([far, side], index) => {
    const floor_m = [near_m + far * depth_m, aside_m + side * width_m].map((length) => Number(length.toFixed(3)));
    points[index].floor_m = known ? floor_m : [null, null];
  });
}

function turnCorners(by, pixels = points.slice(0, CORNERS).map(({ pixel }) => pixel)) {
  pixels.forEach((_, index) => (points[index].pixel = pixels[(index + by) % CORNERS]));
}

/** Corners may be clicked in any order: from the screen, they run clockwise and the near side is the lowest. */
function sortCorners() {
  const pixels = points.slice(0, CORNERS).map(({ pixel }) => pixel);
  const [x, y] = [0, 1].map((axis) => pixels.reduce((sum, pixel) => sum + pixel[axis] / CORNERS, 0));
  pixels.sort((one, other) => Math.atan2(one[1] - y, one[0] - x) - Math.atan2(other[1] - y, other[0] - x));
  const lows = pixels.map((pixel, index) => pixel[1] + pixels[(index + 1) % CORNERS][1]);
  turnCorners(lows.indexOf(Math.max(...lows)), pixels);
}

function rowOf(point, index) {
  const isCorner = isRectangle() && index < CORNERS;
  const cell = (key, axis, name) => {
    const input = element("input", { type: "number", step: "any", value: point[key][axis] ?? "" });
    Object.assign(input, { ariaLabel: `Point ${index + 1}, ${name}`, disabled: isCorner && key === "floor_m" });
    input.onchange = () => {
      point[key][axis] = input.value === "" ? null : Number(input.value);
      solveFloor();
    };
    return element("td", {}, input);
  };
  const remove = element("button", { type: "button", ariaLabel: `Remove point ${index + 1}` }, "×");
  remove.onclick = () => changed(() => (isCorner ? (point.pixel = [null, null]) : points.splice(index, 1)));
  const places = [cell("floor_m", 0, "metres out"), cell("floor_m", 1, "metres right")];
  const pixels = [cell("pixel", 0, "pixel across"), cell("pixel", 1, "pixel down")];
  return element("tr", {}, element("th", {}, index + 1), ...places, ...pixels, element("td"), element("td", {}, remove));
}

function changed(change = () => {}) {
  change();
  while (points.length < CORNERS) points.push(blank());
  if (isRectangle()) measureRectangle();
  byId("points").replaceChildren(...points.map(rowOf));
  solveFloor();
}

view.onpointerdown = (event) => {
  if (!view.classList.contains("picking") || event.button) return;
  const pixel = pixelAt(event);
  const reach = (point) => Math.hypot(point.pixel[0] - pixel[0], point.pixel[1] - pixel[1]);
  const near = points.find((point) => whole(point.pixel) && reach(point) < GRAB_PX * scale());
  const point = near ?? points.find((each) => !whole(each.pixel)) ?? (isRectangle() ? null : blank());
  if (!point) return;
  if (!points.includes(point)) points.push(point);
  dragged = { point, isNew: !near };
  view.setPointerCapture(event.pointerId);
  view.onpointermove(event);
};
view.onpointermove = (event) => {
  magnify(view.classList.contains("picking") ? pixelAt(event) : null);
  if (!dragged) return;
  dragged.point.pixel = pixelAt(event);
  redraw();
};
view.onpointerup = view.onpointercancel = () => {
  if (!dragged) return;
  const corners = points.slice(0, CORNERS);
  const isLastCorner = dragged.isNew && corners.includes(dragged.point) && corners.every(({ pixel }) => whole(pixel));
  dragged = null;
  changed(() => isRectangle() && isLastCorner && sortCorners());
};
view.onpointerleave = () => magnify(null);

form.elements.rug.onchange = form.elements.rectangle.onchange = () => changed();
byId("turn-points").onclick = () => changed(() => turnCorners(1));
byId("add-point").onclick = () => changed(() => points.push(blank()));
byId("clear-points").onclick = () => changed(() => (points = []));
onSubmit(form, solveFloor);
changed();

/** The points outlast a reload of this tab, for as long as the same set-up runs. */
export function loadFloor({ run }) {
  const heightForm = byId("height-form");
  const kept = JSON.parse(sessionStorage.getItem("floor"));
  if (kept?.run === run) {
    points = kept.points;
    form.elements.rectangle.checked = kept.rectangle;
    fill(form, kept.rug);
    fill(heightForm, kept.height);
    Object.assign(fit, kept.fit);
    byId("points").replaceChildren(...points.map(rowOf));
  }
  document.addEventListener("visibilitychange", () => {
    const [rug, height] = [numbers(form, ...RUG), numbers(heightForm, "height_m")];
    sessionStorage.setItem("floor", JSON.stringify({ run, points, rectangle: isRectangle(), rug, height, fit }));
  });
}

function prompt() {
  const next = points.findIndex(({ pixel }) => !whole(pixel));
  const unmeasured = points.findIndex(({ floor_m }) => !whole(floor_m));
  if (next >= 0 && next < CORNERS && isRectangle()) return "Click the rectangle's four corners, in any order.";
  if (next >= 0) return `Click point ${next + 1} on the floor, and type where it is.`;
  if (unmeasured >= 0) return `Now type ${isRectangle() && unmeasured < CORNERS ? "the rectangle's measurements" : `where point ${unmeasured + 1} is`}.`;
  if (fit.report?.refusal) return fit.report.refusal; // on a laptop, the verdict is below the window's edge
  return "Drag a mark to adjust it. The grid's squares are one metre.";
}

export function drawFloor({ routine }) {
  enable(form.elements.rug, isRectangle());
  byId("turn-points").hidden = !(isRectangle() && points.slice(0, CORNERS).every(({ pixel }) => whole(pixel)));
  const [used, errors] = [complete(), errorsCm("points")];
  const marks = points.map((point, index) => {
    const cm = errors[used.indexOf(point)];
    const cell = byId("points").rows[index]?.cells[5];
    if (cell) setText(Object.assign(cell, { className: errorTone(cm) }), errorText(cm));
    return { ...point, text: `${index + 1}`, error: errorText(cm), tone: errorTone(cm) };
  });
  const places = marks.filter(({ floor_m }) => whole(floor_m));
  const pin = (mark) => ({ ...mark, text: mark.error ? `${mark.text} · ${mark.error}` : mark.text });
  return {
    picking: !routine,
    prompt: prompt(),
    pins: marks.filter(({ pixel }) => whole(pixel)).map(pin),
    places,
    area: isRectangle() ? places.slice(0, CORNERS).map(({ floor_m }) => floor_m) : [],
  };
}
