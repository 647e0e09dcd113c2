// A guest's places and read-later list. They are kept only if the guest has asked, and never leave the browser.
import { recall, remember } from './memory.js';

const MAX_ENTRIES = 1000;

export function entriesOn(list) {
  return recall('shelf')?.[list] ?? [];
}

/** With no entry, the work is taken off the list. */
export function putOn(list, workId, entry) {
  if (!document.documentElement.dataset.shelf) return;
  const others = entriesOn(list).filter((other) => other.workId !== workId);
  remember('shelf', {
    ...recall('shelf'),
    [list]: (entry ? [{ ...entry, workId }, ...others] : others).slice(0, MAX_ENTRIES),
  });
}

function showLists() {
  for (const list of document.querySelectorAll('#shelf [data-list]')) {
    const rows = entriesOn(list.dataset.list).map(({ workId, title, path }) => {
      const row = document.querySelector('#shelf template').content.firstElementChild.cloneNode(true);
      Object.assign(row.querySelector('a'), { textContent: title, href: path });
      row.querySelector('button').addEventListener('click', () => {
        putOn(list.dataset.list, workId, null);
        row.remove();
      });
      return row;
    });
    list.replaceChildren(...rows);
  }
}

showLists();
document.addEventListener('shelfchange', showLists);
