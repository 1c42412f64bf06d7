// The state of the page, and its changes. A change reaches the URL once the server has drawn it.

/** @import { Direction, Point } from "../../draw/web/types.js" */
/** @import { Failure } from "./api.js" */
/** @import { Info, Memento, State, View } from "./types.js" */
import { Diagram } from "../../draw/web/diagram.js";
import { isFailure, Line, UNANSWERED } from "./api.js";
import { fromFragment, OVERVIEW, scopeOf, START, toFragment, viewRequest } from "./state.js";

/** How many more covers each opening shows. */
const COVERS_AT_ONCE = 6;

/** @typedef {"view" | "selection" | "busy"} News */

export class Explorer {
  /** What is wanted, which is ahead of `drawn` while a request is under way. */
  state = START;
  drawn = START;
  /** @type {View | null} */
  view = null;
  busy = false;
  /** @type {Record<News, (() => unknown)[]>} */
  listeners = { view: [], selection: [], busy: [] };
  views = new Line();
  covers = new Line();
  diagram = new Diagram({
    select: (key, passing) => this.select(key ?? "", passing),
    move: (key, place) => this.move(key, place),
    open: (key, direction) => this.open(key, direction),
    close: (key) => this.close(key),
  });

  /**
   * @param {Info} info
   * @param {(failure: Failure) => void} fail
   */
  constructor(info, fail) {
    this.info = info;
    this.fail = fail;
  }

  /**
   * @param {News} news
   * @param {() => unknown} listener
   */
  on(news, listener) {
    this.listeners[news].push(listener);
  }

  /** @param {News} news */
  tell(news) {
    for (const listener of this.listeners[news]) listener();
  }

  get scope() {
    return scopeOf(this.drawn);
  }

  /** @param {string} key */
  node(key) {
    return this.view?.nodes.find((node) => node.key === key);
  }

  /** Shows what the URL says. */
  async restore() {
    /** @type {Memento | null} */
    const memento = history.state;
    this.state = fromFragment(location.hash);
    if (!(await this.draw(memento?.pins ?? {}))) return;
    if (memento?.sight) this.diagram.camera.look(memento.sight);
    else this.diagram.camera.fit();
    this.record(false);
  }

  /**
   * Changes the state, and lays the diagram out afresh.
   * @param {Partial<State>} change
   */
  async go(change) {
    this.remember();
    this.state = { ...this.state, moved: {}, ...change };
    if (!(await this.draw({}))) return false;
    this.diagram.camera.fit();
    this.record(true);
    return true;
  }

  /**
   * Changes the state, or only asks for it again, while nodes keep their places.
   * @param {Partial<State>} [change]
   */
  async amend(change) {
    if (change) this.remember();
    const alike = JSON.stringify(scopeOf(this.state)) === JSON.stringify(this.scope);
    this.state = { ...this.state, ...change };
    if (!(await this.draw(alike ? this.diagram.places() : {}, !change))) return false;
    this.diagram.camera.follow();
    this.record(Boolean(change));
    return true;
  }

  /**
   * @param {Memento["pins"]} pins
   * @param {boolean} unasked Whether the user did not ask for it, so that it waits on no drag.
   * @returns {Promise<boolean>} Whether the state is now drawn.
   */
  async draw(pins, unasked = false) {
    const { moved } = this.state;
    this.busy = true;
    if (!unasked) this.tell("busy");
    let view = null;
    try {
      view = await this.views.ask("view", viewRequest(this.state, pins));
    } catch (error) {
      if (!isFailure(error)) return false;
      // What got no answer is still wanted when the server is back.
      if (error.status !== UNANSWERED) this.state = this.drawn;
      this.fail(error);
    }
    this.busy = false;
    this.tell("busy");
    if (!view || (unasked && (this.diagram.held || moved !== this.state.moved))) return false;

    const selected = view.keys[this.state.selected] ?? this.state.selected;
    this.drawn = this.state = { ...this.state, selected };
    this.view = view;
    const marks = view.nodes.map((node) => ({ ...node, trend: node.change?.trend }));
    this.diagram.selected = selected;
    this.diagram.show(view.scene, marks, view.covers);
    this.tell("view");
    return true;
  }

  /** @param {boolean} isStep Whether the back button should return to the state before. */
  record(isStep) {
    const fragment = toFragment(this.drawn);
    const isNew = fragment !== (location.hash || "#");
    history[isStep && isNew ? "pushState" : "replaceState"](this.memento(), "", fragment);
  }

  /** Notes where things are, before the page leaves its entry in the history. */
  remember() {
    if (this.view) history.replaceState(this.memento(), "");
  }

  /** @returns {Memento} */
  memento() {
    const { camera } = this.diagram;
    return { pins: this.diagram.places(), sight: camera.fitted ? null : camera.sight };
  }

  /**
   * A change that needs no new view.
   * @param {Partial<State>} change
   * @param {boolean} isStep
   */
  note(change, isStep) {
    if (isStep) this.remember();
    this.state = { ...this.state, ...change };
    this.drawn = { ...this.drawn, ...change };
    this.record(isStep);
  }

  /**
   * @param {string} selected
   * @param {boolean} passing
   */
  select(selected, passing = false) {
    if (selected === this.drawn.selected) return;
    this.note({ selected }, !passing);
    this.diagram.select(selected);
    this.tell("selection");
  }

  /**
   * @param {string} key
   * @param {Point} place
   */
  move(key, place) {
    this.note({ moved: { ...this.state.moved, [key]: place } }, false);
    // Only the server can route arrows round the nodes again.
    if (this.state.arrows && !this.busy) this.amend();
  }

  /**
   * Selects a concept, and adds it to the diagram if it is not there.
   * @param {string} key
   */
  async visit(key) {
    const { show, hide } = this.state;
    if (this.node(key)) this.select(key);
    else await this.amend({ selected: key, show: [...show, key], hide: without(hide, [key]) });
    this.diagram.reveal(this.drawn.selected);
  }

  /**
   * Selects a concept, and starts a walk from it if it is not in the diagram.
   * @param {string} key
   */
  find(key) {
    return this.node(key) ? this.visit(key) : this.walkFrom(key);
  }

  /** @param {string} key */
  walkFrom(key) {
    return this.go({ ...OVERVIEW, focus: key, selected: key });
  }

  /**
   * Shows a few more of a concept's covers.
   * @param {string} key
   * @param {Direction} direction
   */
  async open(key, direction) {
    const node = this.node(key);
    const isDown = direction === "down";
    if (!node || !(isDown ? node.moreBelow : node.moreAbove)) return;
    const count = (isDown ? node.shownBelow : node.shownAbove) + COVERS_AT_ONCE;
    let { hide } = this.state;
    try {
      const list = { ...this.scope, key, of: isDown ? "lower" : "upper", count };
      const covers = hide.length ? (await this.covers.ask("list", list)).items : [];
      hide = without(
        hide,
        covers.map((cover) => cover.key),
      );
    } catch (error) {
      if (isFailure(error)) this.fail(error);
      return;
    }
    const known = this.diagram.keys;
    const opened = { ...this.state[direction], [key]: count };
    if (!(await this.amend({ [direction]: opened, hide, selected: key }))) return;
    for (const added of without(this.diagram.keys, known)) this.diagram.reveal(added);
    this.diagram.reveal(key);
  }

  /**
   * Hides what is shown below a concept.
   * @param {string} key
   */
  close(key) {
    const { diagram, state, view } = this;
    const closed = [...diagram.reach(diagram.indexOf(key), "down")].map((at) => diagram.keys[at]);
    const below = closed.slice(1);
    if (!below.length) return;
    /** @type {(counts: Record<string, number>, keys: string[]) => Record<string, number>} */
    const forget = (counts, keys) =>
      Object.fromEntries(
        Object.entries(counts).filter(([it]) => !keys.includes(view?.keys[it] ?? it)),
      );
    return this.amend({
      hide: [...state.hide, ...below],
      show: without(state.show, below),
      down: forget(state.down, closed),
      up: forget(state.up, below),
    });
  }
}

/**
 * @param {string[]} keys
 * @param {string[]} unwanted
 */
function without(keys, unwanted) {
  return keys.filter((key) => !unwanted.includes(key));
}
