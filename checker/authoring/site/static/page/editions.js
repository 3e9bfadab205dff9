// Telling a student's work from what the site issued, and carrying it to a newer notebook.

const text = (cell) => [cell.source].flat().join("");

function digest(cell) {
  let hash = 2166136261; // FNV-1a
  for (const letter of text(cell)) hash = Math.imul(hash ^ letter.codePointAt(0), 16777619);
  return hash >>> 0;
}

const issue = (notebook) => notebook.metadata.workbook?.issued ?? { cells: {} };

/** Note in a notebook that has just come from the site what it then held. */
export function markIssued(notebook, version) {
  const cells = Object.fromEntries(notebook.cells.map((cell) => [cell.id, digest(cell)]));
  notebook.metadata.workbook = { ...notebook.metadata.workbook, issued: { version, cells } };
  return notebook;
}

export const versionOf = (notebook) => issue(notebook).version;

const isOwn = (notebook, cell) => issue(notebook).cells[cell.id] !== digest(cell);

/** Whether the student has written anything. Running cells is not writing. */
export const holdsWork = (notebook) =>
  notebook.cells.some((cell) => isOwn(notebook, cell) && text(cell).trim());

/** `newer`, with the cells that the student has changed or added in `older`. */
export function carryWork(older, newer) {
  let place = 0;
  for (const cell of older.cells) {
    const same = newer.cells.findIndex(({ id }) => id === cell.id);
    if (same >= 0) place = same + 1;
    if (!isOwn(older, cell) || !text(cell).trim()) continue;
    if (same < 0) {
      // It is the student's now, even if it began as a question that has since been withdrawn.
      newer.cells.splice(place++, 0, { ...cell, metadata: {} });
    } else if (newer.cells[same].metadata.editable !== false) {
      newer.cells[same].source = cell.source;
    }
  }
  return newer;
}
