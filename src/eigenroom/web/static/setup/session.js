// The server's account of the set-up, and the requests that change it.

import { ask } from "../stream.js";

const POLL_MS = 200;
const listeners = [];
let polling = true;
let actions = 0; // counts starts and ends, so that a poll which overlapped one is dropped as stale

export const session = { state: null, problem: "", offline: false, waiting: 0 };

/** Call draw(state) whenever anything may have changed. */
export const onState = (draw) => listeners.push(draw);

export function redraw() {
  if (session.state) listeners.forEach((draw) => draw(session.state));
}

/** Polling also tells the server that a page is still open: without it, a running step is ended. */
export async function poll() {
  const before = actions;
  const state = await ask("/state").catch(() => null);
  if (!polling) return;
  // A set-up that was started again knows nothing of what this page has entered.
  if (state && session.state && state.run !== session.state.run) return location.reload();
  session.offline = !state;
  if (state && before === actions) session.state = state;
  setTimeout(poll, POLL_MS);
  redraw();
}

export function stopPolling() {
  polling = false;
}

/** Resolves to the action's report, or to null once its error is shown. */
export async function act(action, message = {}) {
  Object.assign(session, { problem: "", waiting: session.waiting + 1 });
  actions++;
  redraw();
  try {
    const { report, state } = await ask(`/do/${action}`, message);
    session.state = state ?? session.state;
    return report ?? {};
  } catch (error) {
    session.problem = error.message;
    return null;
  } finally {
    actions++;
    session.waiting--;
    redraw();
  }
}

/** The running routine's progress, if it has this name. */
export const running = (name) => (session.state.routine?.name === name ? session.state.routine : null);
