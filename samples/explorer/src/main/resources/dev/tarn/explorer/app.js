// Shows the view that the address names. A view is set up when it is first shown.
import {chart} from './charts.js';
import {request} from './common.js';
import {search} from './search.js';
import {timeline} from './timeline.js';

const sections = [...document.querySelectorAll('[data-view]')];
const notice = document.querySelector('#notice');
const reloaders = new Map();

function show(layout) {
  const lackOf = ({dataset: {view}}) => layout.lacks[view === 'timeline' || view === 'search' ? view : 'charts'];
  const current = sections.find(section => `#${section.dataset.view}` === location.hash.split('?')[0])
      ?? sections.find(section => !lackOf(section)) ?? sections[0];
  const {view} = current.dataset;
  const lack = lackOf(current);
  sections.forEach(section => section.hidden = section !== current || Boolean(lack));
  document.querySelectorAll('nav a').forEach(link => link.ariaCurrent = link.hash.split('?')[0] === `#${view}` ? 'page' : null);
  // A search keeps its period in the address, with all else.
  document.querySelector('#period').hidden = view === 'search';
  notice.hidden = !lack;
  if (lack) {
    notice.textContent = `This view does not suit the log. ${lack}`;
    return;
  }
  if (!reloaders.has(current)) {
    reloaders.set(current, ({timeline, search}[view] ?? chart)(current, layout));
  }
  reloaders.get(current)();
}

request('layout', []).then(layout => {
  document.querySelector('#table').textContent = layout.table;
  document.querySelector('#period').addEventListener('change', () => show(layout));
  addEventListener('hashchange', () => show(layout));
  show(layout);
}, failure => Object.assign(notice, {hidden: false, textContent: failure.message}));
