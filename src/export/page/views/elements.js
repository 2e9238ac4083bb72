// Finding and making elements.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * An input or a menu.
 * @param {string} id
 */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/**
 * Text stays text, whatever it holds.
 * @param {string} tag
 * @param {(Node | string)[]} children
 */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * Leaves the same text alone, so that a screen reader does not say it again.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Makes a list of buttons so long. Those that stay are the same elements, and keep the focus.
 * @param {HTMLElement} list
 * @param {number} count
 */
export function buttonsOf(list, count) {
  while (list.children.length > count) list.lastChild?.remove();
  while (list.children.length < count) list.append(element("button"));
  return /** @type {HTMLElement[]} */ ([...list.children]);
}

/**
 * Leaves the same options alone, so that a menu which is open stays so.
 * @param {string} id
 * @param {string[]} values
 * @param {string} chosen
 * @param {(value: string) => string} name
 */
export function fillMenu(id, values, chosen, name) {
  const options = [...new Set(values)].map((value) => new Option(name(value), value));
  if (options.map((option) => option.outerHTML).join("") !== byId(id).innerHTML) byId(id).replaceChildren(...options);
  field(id).value = chosen;
}
