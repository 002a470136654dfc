// The views of all users. Each turns an answer's rows into a summary and the options of a chart.
import {ask, colourOf, count, element, PALETTE, Panel} from './common.js';

const MOST_SERIES = 9;

const percent = share => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
const sum = numbers => numbers.reduce((total, number) => total + Number(number), 0);

/** Adds up the weights of equal keys, keeping the order in which keys first come. */
function tally(pairs) {
  const totals = new Map();
  pairs.forEach(([key, weight]) => totals.set(key, (totals.get(key) ?? 0) + Number(weight)));
  return totals;
}

function trend(rows) {
  const kinds = [...tally(rows.map(([, kind, events]) => [kind, events]))].sort((a, b) => b[1] - a[1]).map(([kind]) => kind);
  const times = [...new Set(rows.map(([time]) => time))].reverse();
  const shown = kinds.slice(0, kinds.length > MOST_SERIES ? MOST_SERIES - 1 : MOST_SERIES);
  const series = (name, colour, includes) => {
    const events = tally(rows.filter(([, kind]) => includes(kind)).map(([time, , weight]) => [time, weight]));
    return {name, color: colour, type: 'bar', stack: 'all', data: times.map(time => [time.slice(0, 19), events.get(time) ?? 0])};
  };
  return [`${count(sum(rows.map(row => row[2])))} events`, {
    tooltip: {trigger: 'axis'},
    legend: {top: 0},
    grid: {left: 50, right: 20, top: 40, bottom: 30},
    xAxis: {type: 'time'},
    yAxis: {type: 'value'},
    series: [
      ...shown.map(kind => series(kind ?? 'NULL', colourOf(kind), other => other === kind)),
      ...(shown.length < kinds.length ? [series('(others)', '#c5ced6', other => !shown.includes(other))] : [])],
  }];
}

function funnel(rows, form) {
  const steps = form.getAll('step').filter(Boolean);
  const reached = steps.map((_, i) => sum(rows.filter(([level]) => level > i).map(([, devices]) => devices)));
  const label = ({value, dataIndex: i}) => count(value) + (i > 0 && reached[i - 1] ? `  ·  ${percent(value / reached[i - 1])} of the step before` : ' devices');
  return [`${count(reached.at(-1))} of ${count(reached[0])} devices took every step`, {
    grid: {left: 10, right: 240, top: 10, bottom: 10, containLabel: true},
    xAxis: {type: 'value', show: false, max: reached[0]},
    yAxis: {type: 'category', inverse: true, data: steps.map((step, i) => `${i + 1}. ${step}`), axisTick: {show: false}, axisLabel: {fontSize: 14}},
    series: [{type: 'bar', color: PALETTE[0], barMaxWidth: 56, data: reached, label: {show: true, position: 'right', fontSize: 13, formatter: label}}],
  }];
}

function retention(rows) {
  const sizes = new Map(rows.filter(([, later]) => later === '0').map(([cohort, , devices]) => [cohort, Number(devices)]));
  const cohorts = [...sizes.keys()].slice(-16);
  const cells = rows.filter(([cohort]) => cohorts.includes(cohort))
      .map(([cohort, later, devices]) => [Number(later), cohorts.indexOf(cohort), devices / sizes.get(cohort)]);
  const axis = {type: 'category', axisTick: {show: false}, axisLine: {show: false}};
  return [`${count(sum([...sizes.values()]))} devices`, {
    grid: {left: 10, right: 10, top: 10, bottom: 10, containLabel: true},
    xAxis: {...axis, position: 'top', data: Array.from({length: 14}, (_, day) => `Day ${day}`)},
    yAxis: {...axis, inverse: true, data: cohorts.map(cohort => `${cohort}  (${count(sizes.get(cohort))})`)},
    visualMap: {show: false, min: 0, max: 1, inRange: {color: ['#f2f8fa', '#4aa7bd', '#0b4f60']}},
    series: [{type: 'heatmap', data: cells, itemStyle: {borderColor: '#fff', borderWidth: 2}, label: {show: true, formatter: cell => percent(cell.value[2])}}],
  }];
}

function paths(rows, form) {
  const backwards = form.get('direction') === 'before';
  const length = Number(form.get('length'));
  // A node is a step at a depth, so that the diagram has no cycles.
  const nodesOf = path => [form.get('step'), ...path, ...(path.length < length ? [null] : [])].map((step, depth) => JSON.stringify([depth, step]));
  const links = [...tally(rows.flatMap(([path, times]) => nodesOf(path).slice(1).map((node, i) => [JSON.stringify([nodesOf(path)[i], node]), times])))];
  const title = node => JSON.parse(node)[1] ?? (backwards ? '(start)' : '(end)');
  return [`${count(sum(rows.map(([, times]) => times)))} journeys`, {
    tooltip: {formatter: item => count(item.value)},
    series: [{
      type: 'sankey', left: 10, right: 110, top: 10, bottom: 10, nodeGap: 14, nodeAlign: backwards ? 'right' : 'left',
      label: {formatter: node => title(node.name), fontSize: 13},
      lineStyle: {color: 'source', opacity: 0.22},
      emphasis: {focus: 'adjacency'},
      data: [...new Set(rows.flatMap(([path]) => nodesOf(path)))]
          .map(name => ({name, itemStyle: {color: JSON.parse(name)[1] === null ? '#c5ced6' : colourOf(title(name))}})),
      links: links.map(([ends, value]) => {
        const [near, far] = JSON.parse(ends);
        return backwards ? {source: far, target: near, value} : {source: near, target: far, value};
      }),
    }],
  }];
}

/** Offers the column's commonest values as steps. The first guess spans them from the commonest to the rarest. */
async function offerSteps(form) {
  const values = (await ask('values', form)).rows.map(([value]) => value);
  const lists = [...form.querySelectorAll('[name=step]')];
  const guessed = Math.min(4, lists.length, values.length);
  lists.forEach((list, i) => {
    list.replaceChildren(...[...(i > 0 ? [''] : []), ...values].map(value => element('option', {value}, value)));
    list.value = i < guessed ? values[Math.ceil(i * (values.length - 1) / Math.max(1, guessed - 1))] : '';
  });
}

/** Returns what loads the view again. */
export function chart(section, layout) {
  const view = section.dataset.view;
  const form = section.querySelector('form');
  section.append(document.querySelector('#chart').content.cloneNode(true));
  const panel = new Panel(section);
  const drawing = echarts.init(section.querySelector('.chart'), null, {renderer: 'svg'});
  new ResizeObserver(() => section.hidden || drawing.resize()).observe(section);
  form.elements.by?.replaceChildren(...[...new Set([layout.event, ...layout.textColumns])].map(value => element('option', {value}, value)));
  let stepsOf = null;

  async function asking() {
    if (form.elements.step && stepsOf !== form.elements.by.value) {
      await offerSteps(form);
      stepsOf = form.elements.by.value;
    }
    return ask(view, form);
  }

  const reload = () => panel.show(asking, answer => {
    drawing.clear();
    if (!answer?.rows.length) {
      return 'No events match';
    }
    const [summary, options] = {trend, funnel, retention, paths}[view](answer.rows, new FormData(form));
    // Tooltips are HTML unless told otherwise.
    drawing.setOption({
      ...options,
      animation: false,
      textStyle: {fontFamily: getComputedStyle(section).fontFamily},
      tooltip: options.tooltip && {...options.tooltip, renderMode: 'richText', confine: true},
    });
    return summary;
  });
  form.addEventListener('change', reload);
  form.addEventListener('submit', event => event.preventDefault());
  return reload;
}
