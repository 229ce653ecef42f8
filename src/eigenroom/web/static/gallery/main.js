// The gallery: one exhibit in each of the screen's zones. A look lights it, and a dwell opens its story.

import { byId, element, setText } from "../dom.js";
import { ask, watchRecords } from "../stream.js";
import { becomeWall } from "../wall.js";
import { ARTWORKS, HEIGHT, WIDTH } from "./artworks.js";

const LINGER_MS = 1200; // a glance aside does not snatch the story away
const TURN_MS = 20000; // how often the folder is read again, and waiting exhibits get their turn
const STALE_MS = 3000; // no story stays open when the records stop
const SHARPNESS = 2;

class Place {
  #lookedAt = -Infinity;
  #time = 0;

  constructor(zone, screen) {
    const share = (length, [least, greatest]) => `${(100 * length) / (greatest - least)}%`;
    this.name = zone.name;
    this.node = element("section", { className: "zone" });
    this.node.dataset.zone = zone.name;
    this.node.classList.toggle("inset", zone.z_m[1] - zone.z_m[0] < screen.z_m[1] - screen.z_m[0] - 1e-6);
    Object.assign(this.node.style, {
      left: share(zone.y_m[0] - screen.y_m[0], screen.y_m),
      width: share(zone.y_m[1] - zone.y_m[0], screen.y_m),
      bottom: share(zone.z_m[0] - screen.z_m[0], screen.z_m),
      height: share(zone.z_m[1] - zone.z_m[0], screen.z_m),
    });
  }

  get isInUse() {
    return performance.now() - this.#lookedAt < LINGER_MS;
  }

  hang(exhibit) {
    if (JSON.stringify(exhibit) === JSON.stringify(this.exhibit)) return;
    this.exhibit = exhibit;
    if (!exhibit) return this.node.replaceChildren();
    const { draw, picture, title, caption, story } = exhibit;
    const drawn = { width: WIDTH * SHARPNESS, height: HEIGHT * SHARPNESS };
    this.art = element(draw ? "canvas" : "img", { className: "art", ...(draw ? drawn : { src: picture, alt: title }) });
    const words = element("figcaption", {},
      element("h2", {}, title),
      element("p", { className: "caption" }, caption),
      element("div", { className: "patience" }),
      element("div", { className: "more" }, element("p", { className: "story" }, story)),
    );
    words.style.setProperty("--story-size", Math.min(3.7, 66 / Math.sqrt(story.length))); // a long one must still fit
    this.node.replaceChildren(element("figure", {}, this.art, words));
    this.advance(0);
  }

  react({ people, events }) {
    const isLooked = people.some((person) => person.look?.zone === this.name);
    const isDwelt = events.some((event) => event.type === "dwell" && event.zone === this.name);
    if (isLooked || isDwelt) this.#lookedAt = performance.now();
    const isOpen = this.isInUse && (isDwelt || this.node.classList.contains("open"));
    this.node.classList.toggle("open", isOpen);
    this.node.classList.toggle("looked", isLooked || isOpen);
  }

  advance(seconds) {
    if (!this.exhibit?.draw) return;
    const pen = this.art.getContext("2d");
    pen.setTransform(SHARPNESS, 0, 0, SHARPNESS, 0, 0);
    this.exhibit.draw(pen, (this.#time += seconds));
  }
}

/** An exhibit named after a zone stays there. The rest take the other zones from the left, in turns if too many. */
function arrange(places, exhibits, turn) {
  const ownedBy = (place) => exhibits.find(({ name }) => name?.toLowerCase() === place.name.toLowerCase());
  const free = places.filter((place) => !ownedBy(place));
  const rest = exhibits.filter((exhibit) => !places.some((place) => ownedBy(place) === exhibit));
  const start = rest.length > free.length ? turn * free.length : 0;
  const inTurn = (index) => (index < rest.length ? rest[(start + index) % rest.length] : undefined);
  places.forEach((place) => place.hang(ownedBy(place) ?? inTurn(free.indexOf(place))));
}

async function rehang(places, turn = 0) {
  const isIdle = !places.some((place) => place.isInUse);
  try {
    const own = isIdle && (await ask("/exhibits"));
    if (own) arrange(places, own.length ? own : ARTWORKS, turn++);
  } catch (error) {
    // What hangs stays up: visitors are not shown a half-saved file's error.
    if (!places.some((place) => place.exhibit)) setText(byId("hint"), error.message);
    console.warn(error.message);
  }
  setTimeout(() => rehang(places, turn), TURN_MS);
}

function react(places, record) {
  places.forEach((place) => place.react(record));
  byId("hint").classList.toggle("quiet", places.some((place) => place.isInUse));
}

function animate(places, before, now = before) {
  places.filter((place) => place.isInUse).forEach((place) => place.advance(Math.min(now - before, 100) / 1000));
  requestAnimationFrame((next) => animate(places, now, next));
}

becomeWall();
const { screen, dwell_s } = await ask("/room");
const zones = screen?.zones ?? [];
const places = zones.map((zone) => new Place(zone, screen));
byId("gallery").append(...places.map((place) => place.node).reverse()); // the earlier zone wins an overlap
byId("gallery").style.setProperty("--dwell", `${dwell_s}s`);
if (!zones.length) setText(byId("hint"), "The gallery needs zones: add a [screen] section to room.toml.");
places.sort((one, other) => parseFloat(one.node.style.left) - parseFloat(other.node.style.left));
await rehang(places);
animate(places, performance.now());
let silence;
watchRecords((record) => {
  react(places, record);
  clearTimeout(silence);
  silence = setTimeout(() => react(places, { people: [], events: [] }), STALE_MS);
});
