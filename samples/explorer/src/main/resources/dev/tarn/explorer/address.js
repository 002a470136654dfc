// A search lives in the address, after "#search?", so that it can be reloaded, shared and gone back to.

/** What decides which lines match. The rest says which page is shown, and what periods the histogram has narrowed. */
const QUESTION = ['words', 'match', 'user', 'from', 'to', 'filter'];

export const read = () => new URLSearchParams(location.hash.replace(/^[^?]*/, ''));

export const question = () => [...read()].filter(([name]) => QUESTION.includes(name));

/** The tokens of the pages before this one. They would make the address ever longer, so only the browser's history has them. */
export const trail = () => history.state?.trail ?? [];

/** Goes to the search with some changes, each a text or a list of them. Unless they name a page, that is the first. */
export function go(changes, tokens = []) {
  const state = read();
  for (const [name, values] of Object.entries({page: '', number: '', ...changes})) {
    state.delete(name);
    [values].flat().filter(Boolean).forEach(value => state.append(name, value));
  }
  const hash = `#search?${state}`;
  history[hash === location.hash ? 'replaceState' : 'pushState']({trail: tokens}, '', hash);
  dispatchEvent(new HashChangeEvent('hashchange'));
}
