// Notices, dialogs and their controls. They are drawn on a page that nobody sees or clicks.

import type * as Obsidian from 'obsidian';
import { absent, strict } from '../fault.ts';

type Text = string | DocumentFragment;

export class Notice implements Obsidian.Notice {
  containerEl = createDiv();
  messageEl = this.containerEl.createDiv();
  noticeEl = this.messageEl;

  constructor(message: Text) {
    this.setMessage(message);
  }

  setMessage(message: Text): this {
    this.messageEl.setText(message);
    console.log('Notice:', this.messageEl.textContent);
    return this;
  }

  hide(): void {}
}

export const openDialogs = new Set<Modal>();

export class Modal implements Obsidian.Modal {
  app: Obsidian.App;
  scope = absent('Modal.scope') as Obsidian.Scope;
  containerEl = createDiv();
  modalEl = this.containerEl.createDiv();
  titleEl = this.modalEl.createDiv();
  contentEl = this.modalEl.createDiv();
  shouldRestoreSelection = true;
  #closed = (): unknown => undefined;

  constructor(app: Obsidian.App) {
    this.app = app;
  }

  open(): void {
    openDialogs.add(this);
    this.onOpen();
  }

  close(): void {
    if (!openDialogs.delete(this)) return;
    this.onClose();
    this.#closed();
  }

  onOpen(): void {}
  onClose(): void {}

  onHistoryBack(): void {
    this.close();
  }

  setTitle(title: string): this {
    this.titleEl.setText(title);
    return this;
  }

  setContent(content: Text): this {
    this.contentEl.setText(content);
    return this;
  }

  setCloseCallback(closed: () => unknown): this {
    this.#closed = closed;
    return this;
  }
}

type AnyControl = Obsidian.ButtonComponent &
  Obsidian.TextComponent &
  Obsidian.DropdownComponent &
  Obsidian.SliderComponent &
  Obsidian.Setting;

/** Methods that change only how a control looks, or what a click on it would do. */
const cosmetic = [
  'addOption',
  'addOptions',
  'onChange',
  'onClick',
  'removeCta',
  'removeDestructive',
  'setClass',
  'setCta',
  'setDestructive',
  'setDisabled',
  'setDisplayFormat',
  'setDynamicTooltip',
  'setErrorMessage',
  'setHeading',
  'setIcon',
  'setInstant',
  'setLimits',
  'setPlaceholder',
  'setTooltip',
  'setWarning',
] satisfies (keyof AnyControl)[];

/** A Control is any button, toggle, field or bar. */
export class Control {
  buttonEl: HTMLElement;
  extraSettingsEl: HTMLElement;
  toggleEl: HTMLElement;
  inputEl: HTMLElement;
  selectEl: HTMLElement;
  #value: unknown;

  constructor(container: HTMLElement) {
    const element = container.createDiv();
    this.buttonEl = this.extraSettingsEl = this.toggleEl = this.inputEl = this.selectEl = element;
    strict('a control', this);
  }

  setButtonText(text: string): this {
    this.buttonEl.setText(text);
    return this;
  }

  getValue(): unknown {
    return this.#value;
  }

  setValue(value: unknown): this {
    this.#value = value;
    return this;
  }
}

export class Setting {
  settingEl: HTMLElement;
  infoEl: HTMLElement;
  nameEl: HTMLElement;
  descEl: HTMLElement;
  controlEl: HTMLElement;

  constructor(container: HTMLElement) {
    this.settingEl = container.createDiv();
    this.infoEl = this.settingEl.createDiv();
    this.nameEl = this.infoEl.createDiv();
    this.descEl = this.infoEl.createDiv();
    this.controlEl = this.settingEl.createDiv();
    strict('Setting', this);
  }

  setName(name: Text): this {
    this.nameEl.setText(name);
    return this;
  }

  setDesc(description: Text): this {
    this.descEl.setText(description);
    return this;
  }

  addButton(configure: (control: Control) => unknown): this {
    configure(new Control(this.controlEl));
    return this;
  }

  addColorPicker = this.addButton;
  addDisplayValue = this.addButton;
  addDropdown = this.addButton;
  addExtraButton = this.addButton;
  addProgressBar = this.addButton;
  addSearch = this.addButton;
  addSlider = this.addButton;
  addText = this.addButton;
  addTextArea = this.addButton;
  addToggle = this.addButton;
}

function chain<T>(this: T): T {
  return this;
}

for (const { prototype } of [Control, Setting]) {
  Object.assign(prototype, Object.fromEntries(cosmetic.map((name) => [name, chain])));
}
