// A search's lines over time. Choosing bars, with a pointer or with keys, narrows the period to them.
// Times stay the server's text, so that the browser's zone has no say in them.
import {go, question, read} from './address.js';
import {count, counted, element, onPress, Panel, request} from './common.js';

const HINT = 'Drag to narrow the period, or use the arrow keys, Shift and Enter.';
const TICKS = 6;
/** How far along a wide plot, and a narrow one, a label still has room. */
const LAST_TICK = {wide: 0.88, narrow: 0.72};

const total = bars => bars.reduce((sum, bar) => sum + bar.lines, 0);

/** Labels some bars, where possible those that begin a day, an hour or a minute. */
function ticks(bars) {
  const round = [/ 00:00$/, / \d\d:00$/, / \d\d:\d0$/, / \d\d:\d\d$/, /$/]
      .map(pattern => [...bars.keys()].filter(i => pattern.test(bars[i].from)))
      .find(places => places.length >= Math.min(3, bars.length));
  const places = round.filter((_, i) => i % Math.ceil(round.length / TICKS) === 0)
      .filter(place => place / bars.length <= LAST_TICK.wide);
  const daily = places.every(place => bars[place].from.endsWith(' 00:00'));
  return places.map(place => {
    const [day, time] = bars[place].from.split(' ');
    const share = place / bars.length;
    return element('span', {style: `left: ${100 * share}%`, className: share > LAST_TICK.narrow ? 'late' : ''}, daily ? day : `${time}\n${day}`);
  });
}

/** Returns what loads the histogram again. */
export function histogram(card) {
  const panel = new Panel(card);
  const [plot, readout, wider] = ['.plot', '.readout', '#wider'].map(selector => card.querySelector(selector));
  let bars = [];
  // The bars at which the choice began and ends, or null.
  let choice = null;
  let dragging = false;

  const chosen = () => choice ? bars.slice(Math.min(choice.anchor, choice.end), Math.max(choice.anchor, choice.end) + 1) : [];
  const within = place => Math.max(0, Math.min(bars.length - 1, place));

  function choose(end, extending) {
    choice = end === null ? null : {anchor: extending && choice ? choice.anchor : within(end), end: within(end)};
    const some = chosen();
    bars.forEach((bar, i) => plot.children[i].classList.toggle('chosen', some.includes(bar)));
    readout.textContent = choice ? `${some[0].from} to ${some.at(-1).to}: ${counted(total(some), 'line')}` : HINT;
  }

  function narrow() {
    const some = chosen();
    const state = read();
    // While an answer is awaited, the bars are those of another search.
    if (some.length > 0 && bars.length > 1 && card.ariaBusy !== 'true') {
      const period = `${state.get('from') ?? ''}/${state.get('to') ?? ''}`;
      const [from, to] = [some[0].from, some.at(-1).to];
      go({from, to, wider: [...state.getAll('wider'), ...(period === `${from}/${to}` ? [] : [period])]});
    }
  }

  function barAt(event) {
    const {left, width} = plot.getBoundingClientRect();
    return Math.floor((event.clientX - left) / width * bars.length);
  }

  function abandon() {
    dragging = false;
    choose(null);
  }

  plot.addEventListener('pointerdown', event => {
    if (event.button === 0) {
      dragging = true;
      plot.setPointerCapture(event.pointerId);
      choose(barAt(event), false);
    }
  });
  // The second half of a double click would narrow the period again.
  plot.addEventListener('mousedown', event => dragging &&= event.detail < 2);
  plot.addEventListener('pointermove', event => choose(barAt(event), dragging));
  plot.addEventListener('pointerup', () => {
    if (dragging) {
      narrow();
    }
    abandon();
  });
  ['pointercancel', 'pointerleave', 'blur'].forEach(type => plot.addEventListener(type, abandon));
  plot.addEventListener('keydown', event => {
    const moves = {ArrowLeft: (choice?.end ?? bars.length) - 1, ArrowRight: (choice?.end ?? -1) + 1, Home: 0, End: bars.length - 1};
    const act = event.key in moves ? () => choose(moves[event.key], event.shiftKey) : {Enter: narrow, Escape: abandon}[event.key];
    if (act && !event.altKey && !event.metaKey) {
      event.preventDefault();
      act();
    }
  });
  onPress(wider, () => {
    const periods = read().getAll('wider');
    const [from, to] = (periods.pop() ?? '/').split('/');
    go({from, to, wider: periods});
  });

  function draw(answer) {
    const {width, timeless = 0} = answer?.histogram ?? {};
    bars = answer?.histogram.bars ?? [];
    const most = Math.max(...bars.map(bar => bar.lines));
    plot.replaceChildren(...bars.map(({lines}) => element('div', {}, lines ? element('i', {style: `height: ${100 * lines / most}%`}) : '')));
    plot.dataset.scale = `${count(most)} per ${width}`;
    card.querySelector('.ticks').replaceChildren(...ticks(bars));
    card.querySelector('figure').hidden = bars.length === 0;
    abandon();
    return counted(total(bars) + timeless, 'line') + (timeless ? `, ${count(timeless)} of them without a time` : '');
  }

  return () => {
    const state = read();
    wider.textContent = state.has('wider') ? 'Zoom out' : 'All time';
    wider.ariaDisabled = !state.has('from') && !state.has('to');
    panel.show(() => request('histogram', question()).then(({answer, ...rest}) => ({...answer, ...rest})), draw);
  };
}
