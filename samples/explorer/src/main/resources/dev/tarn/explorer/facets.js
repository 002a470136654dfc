// The commonest values of some columns among a search's lines, and the filters that are made of them.
import {go, question, read} from './address.js';
import {count, counted, element, Latest, onPress, request} from './common.js';

const TYPING_PAUSE_MILLIS = 200;

/** NULL and the empty text look like no other value. */
const valueNode = value => value ? element('span', {title: value}, value) : element('em', {}, value === null ? 'NULL' : 'empty');

function toggle(filter) {
  const filters = read().getAll('filter');
  go({filter: filters.includes(filter) ? filters.filter(other => other !== filter) : [...filters, filter]});
}

function chip(filter, afterwards) {
  const button = element('button', {type: 'button', title: 'Remove this filter'});
  try {
    const [column, value] = JSON.parse(filter);
    button.append(`${column}: `, valueNode(value));
  } catch {
    // The server says what is wrong with it, and it can still be removed.
    button.append(filter);
  }
  onPress(button, () => {
    toggle(filter);
    afterwards.focus();
  });
  return button;
}

function valueButton(column, [value, lines, , allLines]) {
  const filter = JSON.stringify([column, value]);
  const button = element('button', {type: 'button', value: filter, ariaPressed: read().getAll('filter').includes(filter)},
      valueNode(value), element('small', {}, count(lines)));
  button.style.setProperty('--share', `${100 * lines / allLines}%`);
  onPress(button, () => toggle(filter));
  return button;
}

/** Adds a column's box, and returns what loads its values again. */
function facet(parent, column) {
  const list = element('div', {});
  const note = element('p', {});
  const finder = element('input', {type: 'search', placeholder: 'Find a value', ariaLabel: `Find a value of ${column}`, hidden: true});
  const box = element('fieldset', {name: column}, element('legend', {}, column), list, note, finder);
  const latest = new Latest(box);
  let timer;

  function draw(outcome) {
    const failed = outcome instanceof Error;
    const rows = outcome.rows ?? [];
    const focused = list.contains(document.activeElement) ? document.activeElement.value : null;
    list.replaceChildren(...rows.map(row => valueButton(column, row)));
    [...list.children].find(button => button.value === focused)?.focus();
    const [, , allValues = 0, allLines = 0] = rows[0] ?? [];
    const more = allValues - rows.length;
    const theirLines = rows.reduce((rest, [, lines]) => rest - lines, allLines);
    note.classList.toggle('error', failed);
    note.textContent = failed ? outcome.message
        : more ? `${counted(more, 'more value')}, in ${counted(theirLines, 'line')}`
        : rows.length ? '' : 'No values';
    finder.hidden = !more && !finder.value && document.activeElement !== finder;
  }

  const load = () => latest.run(() => request('facet', [...question(), ['facet', column], ['containing', finder.value]]), draw);
  finder.addEventListener('input', () => {
    clearTimeout(timer);
    timer = setTimeout(load, TYPING_PAUSE_MILLIS);
  });
  parent.append(box);
  return () => {
    finder.value = '';
    load();
  };
}

/** Returns what loads all facets again. */
export function facets(section, layout) {
  const card = section.querySelector('#facets');
  const loaders = layout.search.facets.map(column => facet(card, column));
  card.hidden = loaders.length === 0;
  // On a narrow screen they would push the lines far down.
  const wide = matchMedia('(min-width: 761px)');
  const fit = () => card.open = wide.matches;
  wide.addEventListener('change', fit);
  fit();
  return () => {
    section.querySelector('#chips').replaceChildren(...read().getAll('filter').map(filter => chip(filter, section.querySelector('#clear'))));
    loaders.forEach(load => load());
  };
}
