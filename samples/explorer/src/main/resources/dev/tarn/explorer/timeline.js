// One user's devices, and pages of their events.
import {ask, colourOf, count, element, Panel} from './common.js';
import {eventItem, kindOf, timeOf} from './events.js';

const find = selector => document.querySelector(selector);

function offer(fieldset, name, rows, checked) {
  fieldset.hidden = rows.length === 0;
  fieldset.querySelector('div').replaceChildren(...rows.map(([value, ...facts]) => element('label', {},
      element('input', {type: 'checkbox', name, value, checked}), value, element('small', {}, facts.filter(Boolean).join(' ')))));
}

function timelineItem(layout, columns, row) {
  const fields = columns.map((name, i) => [name, row[i]]);
  const valueOf = name => row[columns.indexOf(name)];
  const others = fields.filter(([name, value]) => value !== null && ![layout.time, layout.event, layout.device].includes(name));
  return eventItem([
    timeOf(layout, valueOf(layout.time)),
    kindOf(valueOf(layout.event)),
    element('span', {}, valueOf(layout.device)),
    element('span', {}, others.map(([name, value]) => `${name}=${value}`).join('  '))], fields);
}

/** Returns what loads the view again. */
export function timeline(section, layout) {
  const panel = new Panel(section);
  // The token of each page up to the one shown, and that of the next.
  let trail = [''];
  let next = null;

  function draw(page) {
    next = page?.next;
    find('#events').replaceChildren(...(page?.rows ?? []).map(row => timelineItem(layout, page.columns, row)));
    find('#pager').hidden = !next && trail.length === 1;
    find('#pager span').textContent = `Page ${trail.length}`;
    find('#newer').disabled = trail.length === 1;
    find('#older').disabled = !next;
    const before = (trail.length - 1) * layout.pageRows;
    return page?.rows.length ? `Events ${count(before + 1)} to ${count(before + page.rows.length)}${next ? ', and there are older ones' : ''}` : 'No events match';
  }

  function turnTo(tokens) {
    trail = tokens;
    find('#newer').disabled = find('#older').disabled = true;
    return panel.show(() => ask('events', find('#filters'), [['page', trail.at(-1)]]), draw);
  }

  const reload = () => find('#devices').hidden || turnTo(['']);

  find('#lookup').addEventListener('submit', async event => {
    event.preventDefault();
    await panel.show(() => ask('devices', event.target), devices => {
      offer(find('#devices'), 'device', devices?.rows ?? [], true);
      trail = [''];
      draw(null);
      return devices?.rows.length ? 'Found' : `No devices are known for “${find('#user').value}”`;
    });
    reload();
  });
  find('#filters').addEventListener('change', reload);
  find('#older').addEventListener('click', () => turnTo([...trail, next]));
  find('#newer').addEventListener('click', () => turnTo(trail.slice(0, -1)));
  // A failure here will show with the first search.
  ask('values').then(kinds => {
    kinds.rows.forEach(([kind]) => colourOf(kind));
    offer(find('#types'), 'type', kinds.rows.slice(0, 15).map(([kind]) => [kind]), false);
  }, () => {});
  return reload;
}
