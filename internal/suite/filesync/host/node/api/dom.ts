// What Obsidian adds to the DOM. Nobody sees the page, but a plugin builds it while it syncs.

import { missing } from '../fault.ts';
import { extend } from './language.ts';

type Info = DomElementInfo | string | undefined;

function build<E extends Element>(element: E, info: Info, then?: (e: E) => void, parent?: Node): E {
  const options = typeof info === 'string' ? { cls: info } : (info ?? {});
  const { cls, text, attr, prepend, parent: chosen = parent, ...attributes } = options;
  if (cls) element.setAttribute('class', [cls].flat().join(' '));
  if (text) element.setText(text);
  element.setAttrs({ ...attributes, ...attr });
  then?.(element);
  chosen?.insertBefore(element, prepend ? chosen.firstChild : null);
  return element;
}

const svg = 'http://www.w3.org/2000/svg';

function extendNodes(): void {
  extend(globalThis, {
    createEl: (tag, info, then) => build(document.createElement(tag), info, then),
    createDiv: (info, then) => createEl('div', info, then),
    createSpan: (info, then) => createEl('span', info, then),
    createSvg: (tag, info, then) => build(document.createElementNS(svg, tag), info, then),
    createFragment(then) {
      const fragment = document.createDocumentFragment();
      then?.(fragment);
      return fragment;
    },
    fish: (selector) => document.querySelector(selector),
    fishAll: (selector) => [...document.querySelectorAll<HTMLElement>(selector)],
  });
  extend(Node.prototype, {
    doc: document,
    win: window,
    createEl(tag, info, then) {
      return build(document.createElement(tag), info, then, this);
    },
    createDiv(info, then) {
      return this.createEl('div', info, then);
    },
    createSpan(info, then) {
      return this.createEl('span', info, then);
    },
    createSvg(tag, info, then) {
      return build(document.createElementNS(svg, tag), info, then, this);
    },
    detach() {
      this.parentNode?.removeChild(this);
    },
    empty() {
      this.textContent = '';
    },
    appendText(text) {
      this.appendChild(document.createTextNode(text));
    },
    insertAfter(node, child) {
      return this.insertBefore(node, child ? child.nextSibling : this.firstChild);
    },
    instanceOf<T>(type: new () => T): this is T {
      return this instanceof type;
    },
  });
}

function extendElements(): void {
  extend(Element.prototype, {
    getText() {
      return this.textContent;
    },
    setText(text) {
      this.replaceChildren(text);
    },
    addClass(...classes) {
      this.classList.add(...classes);
    },
    addClasses(classes) {
      this.classList.add(...classes);
    },
    removeClass(...classes) {
      this.classList.remove(...classes);
    },
    removeClasses(classes) {
      this.classList.remove(...classes);
    },
    toggleClass(classes, on) {
      for (const name of [classes].flat()) this.classList.toggle(name, on);
    },
    hasClass(name) {
      return this.classList.contains(name);
    },
    getAttr: Element.prototype.getAttribute,
    setAttr(name, value) {
      if (value === null) this.removeAttribute(name);
      else this.setAttribute(name, String(value));
    },
    setAttrs(attributes) {
      for (const [name, value] of Object.entries(attributes)) this.setAttr(name, value);
    },
    find: Element.prototype.querySelector,
    findAll(selector) {
      return [...this.querySelectorAll<HTMLElement>(selector)];
    },
  });
  extend(HTMLElement.prototype, {
    toggle(shown) {
      this.style.display = shown ? '' : 'none';
    },
    show() {
      this.toggle(true);
    },
    hide() {
      this.toggle(false);
    },
    isShown() {
      return this.style.display !== 'none';
    },
    toggleVisibility(visible) {
      this.style.visibility = visible ? '' : 'hidden';
    },
    setCssStyles(styles) {
      Object.assign(this.style, styles);
    },
    setCssProps(properties) {
      for (const [name, value] of Object.entries(properties)) this.style.setProperty(name, value);
    },
    onClickEvent(listener, options) {
      this.addEventListener('click', listener, options);
    },
  });
}

const lacking = [
  'indexOf',
  'setChildrenInPlace',
  'matchParent',
  'getCssPropertyValue',
  'isActiveElement',
  'findAllSelf',
  'on',
  'off',
  'onNodeInserted',
  'onWindowMigrated',
  'trigger',
] satisfies (keyof HTMLElement)[];

export function extendDOM(): void {
  extendNodes();
  extendElements();
  for (const name of lacking) {
    extend(HTMLElement.prototype, { [name]: () => missing(`HTMLElement.${name}`) });
  }
}
