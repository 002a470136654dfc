// One row of the log, as the timeline and the search list it.
import {colourOf, element} from './common.js';

export function timeOf(layout, raw) {
  const moment = new Date(Number(raw));
  const time = layout.timeInMillis && raw !== null && !isNaN(moment) ? moment.toISOString().replace('T', ' ').slice(0, -1) : raw;
  return element('time', {}, time ?? 'NULL');
}

export function kindOf(value) {
  const kind = element('b', {}, value ?? 'NULL');
  kind.style.setProperty('--colour', colourOf(value));
  return kind;
}

/** Returns an item of a list, which opens to show all the fields. */
export function eventItem(summary, fields) {
  return element('li', {}, element('details', {},
      element('summary', {}, ...summary),
      element('dl', {}, ...fields.flatMap(([name, value]) => [element('dt', {}, name), element('dd', {}, value ?? 'NULL')]))));
}
