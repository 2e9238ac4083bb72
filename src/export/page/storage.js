// What the browser keeps between visits. Some refuse a page its storage, and it lasts one visit then.

/** @type {Map<string, string>} */
const thisVisit = new Map();

/** @param {string} key */
export function recall(key) {
  try {
    return thisVisit.get(key) ?? localStorage.getItem(`laohu-${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`laohu-${key}`, value);
  } catch {
    thisVisit.set(key, value);
  }
}
