"use strict";

// Whatever comes from the program goes into the page as a text node or as an attribute's value, and never as markup.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
function typed(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${id}`);
}

/** @param {string} id */
const part = (id) => typed(id, HTMLElement);

/** @param {string} id */
const field = (id) => typed(id, HTMLInputElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string | null | false)[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

/**
 * @param {string} className
 * @param {string} text
 * @param {() => void} click
 */
function button(className, text, click) {
  return Object.assign(make("button", className, text), { onclick: click });
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function figure(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {WeakMap<Element, string>} */
const shownKeys = new WeakMap();

/**
 * Fills `element` anew only if `key` has changed, so that a poll disturbs no click or selection in it.
 * @param {Element} element
 * @param {unknown} key
 * @param {() => (Node | string)[]} children
 */
function fill(element, key, children) {
  const text = JSON.stringify(key);
  if (shownKeys.get(element) === text) return;
  shownKeys.set(element, text);
  element.replaceChildren(...children());
}

/**
 * @param {Element} element
 * @param {string} text
 */
function say(element, text) {
  fill(element, text, () => (text ? [text] : []));
}

/** @param {number} value */
const decimal = (value) => value.toLocaleString("en", { maximumFractionDigits: 3 });

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${decimal(count)} ${noun}${count === 1 ? "" : "s"}`;
