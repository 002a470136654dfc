// The newest lines of a search, a page at a time, with the words marked where the server says they are.
import {go, question, read, trail} from './address.js';
import {count, element, onPress, Panel, request} from './common.js';
import {eventItem, kindOf, timeOf} from './events.js';

const EXCERPT_LENGTH = 300;
const BEFORE_FIRST_MARK = 60;

function marked(text, marks, from = 0, to = text.length) {
  const node = element('span', {className: 'text'}, from > 0 ? '…' : '');
  let at = from;
  for (const {start, end} of marks.filter(mark => mark.start < to)) {
    node.append(text.slice(at, start), element('mark', {}, text.slice(start, Math.min(end, to))));
    at = end;
  }
  node.append(text.slice(at, to), to < text.length ? '…' : '');
  return node;
}

/** Cuts a long line down to a stretch that shows why it matches. */
function excerpt(text, marks) {
  const whole = at => text.codePointAt(at - 1) > 0xffff ? at - 1 : at;
  const from = marks[0]?.end > EXCERPT_LENGTH ? whole(Math.max(0, marks[0].start - BEFORE_FIRST_MARK)) : 0;
  return marked(text, marks, from, whole(Math.min(text.length, from + EXCERPT_LENGTH)));
}

function lineItem(layout, columns, row, marks) {
  const valueOf = name => row[columns.indexOf(name)];
  const {text, facets: [kind]} = layout.search;
  const line = valueOf(text) ?? 'NULL';
  return eventItem(
      [timeOf(layout, valueOf(layout.time)), ...(kind ? [kindOf(valueOf(kind))] : []), excerpt(line, marks)],
      columns.map((name, i) => [name, name === text ? marked(line, marks) : row[i]]));
}

async function whyNone(state, wordless) {
  const user = state.get('user');
  if (wordless) {
    return `“${state.get('words')}” has no letters or digits to search for`;
  }
  const unknown = user && (await request('devices', [['user', user]])).rows.length === 0;
  return unknown ? `No devices are known for “${user}”` : 'No lines match. Try fewer words or filters, or a longer period';
}

/** Returns what loads the lines again. */
export function lines(card, layout) {
  const panel = new Panel(card);
  const pager = card.querySelector('.pager');
  const [newer, label, older] = pager.children;
  const number = () => read().has('page') ? Math.max(2, parseInt(read().get('number')) || 2) : 1;
  let next = null;
  let earlier = [];

  async function asking() {
    const state = read();
    const {answer, marks, wordless} = await request('lines', [...question(), ['page', state.get('page') ?? '']]);
    return {...answer, marks, none: answer.rows.length ? null : await whyNone(state, wordless)};
  }

  function draw(page) {
    next = page?.next;
    card.querySelector('ol').replaceChildren(...(page?.rows ?? []).map((row, i) => lineItem(layout, page.columns, row, page.marks[i])));
    pager.hidden = !next && number() === 1;
    label.textContent = `Page ${count(number())}`;
    // An address from someone else does not lead to the page before, nor does a page that has expired.
    earlier = page ? trail() : [];
    newer.textContent = number() > 1 && earlier.length === 0 ? '← Newest' : '← Newer';
    newer.ariaDisabled = number() === 1;
    older.ariaDisabled = !next;
    const before = (number() - 1) * layout.pageRows;
    return page && (page.none ?? `Lines ${count(before + 1)} to ${count(before + page.rows.length)}${next ? ', and there are older ones' : ''}`);
  }

  onPress(older, () => go({page: next, number: number() + 1}, [...earlier, read().get('page') ?? '']));
  onPress(newer, () => earlier.at(-1) ? go({page: earlier.at(-1), number: number() - 1}, earlier.slice(0, -1)) : go({}));
  return () => {
    // A disabled button would lose the keyboard's focus.
    newer.ariaDisabled = older.ariaDisabled = true;
    panel.show(asking, draw);
  };
}
