/** @import { Addition } from "./add-queue.js" */

/**
 * @param {File} file
 * @returns {Addition}
 */
export function fromFile(file) {
  return { name: file.webkitRelativePath || file.name, read: () => file };
}

/**
 * A folder's `.git` or `.DS_Store` is no document.
 * @param {string} name
 */
export function isHidden(name) {
  return name.startsWith(".");
}
