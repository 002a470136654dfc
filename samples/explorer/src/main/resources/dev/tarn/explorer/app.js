// Shows the view that the address names. A view is set up when it is first shown.
import {chart} from './charts.js';
import {ask} from './common.js';
import {timeline} from './timeline.js';

const layout = await ask('layout');
const sections = [...document.querySelectorAll('[data-view]')];
const reloaders = new Map();

function show() {
  const current = sections.find(section => `#${section.dataset.view}` === location.hash) ?? sections[0];
  sections.forEach(section => section.hidden = section !== current);
  document.querySelectorAll('nav a').forEach(link => link.ariaCurrent = link.hash === `#${current.dataset.view}` ? 'page' : null);
  if (!reloaders.has(current)) {
    reloaders.set(current, (current === sections[0] ? timeline : chart)(current, layout));
  }
  reloaders.get(current)();
}

document.querySelector('#table').textContent = layout.table;
document.querySelector('#period').addEventListener('change', show);
addEventListener('hashchange', show);
show();
