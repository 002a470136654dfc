// The search: its form, and the parts that answer it. Whatever the user does changes the address, and all is drawn from that.
import {go, question, read} from './address.js';
import {onPress} from './common.js';
import {facets} from './facets.js';
import {histogram} from './histogram.js';
import {lines} from './lines.js';

const FIELDS = {words: '', match: 'all', user: '', from: '', to: ''};

/** Returns what loads the view again. */
export function search(section, layout) {
  const form = section.querySelector('form');
  const showLines = lines(section.querySelector('#lines'), layout);
  const counters = [histogram(section.querySelector('#histogram')), facets(section, layout)];
  const link = document.querySelector('nav a[href^="#search"]');
  // The question that the histogram and the facets answer. Turning a page leaves them as they are.
  let answered = null;

  function submit() {
    const typed = Object.fromEntries(Object.keys(FIELDS).map(name => [name, form.elements[name].value.trim()]));
    const samePeriod = ['from', 'to'].every(end => typed[end] === (read().get(end) ?? ''));
    answered = null;
    go(samePeriod ? typed : {...typed, wider: []});
  }

  form.elements.words.placeholder = `Words in ${layout.search.text}`;
  form.elements.user.closest('label').hidden = !layout.hasUsers;
  form.querySelector('#zone').textContent = layout.zone ? `Times are in ${layout.zone}.` : 'Times are as the log has them, with no zone.';
  form.addEventListener('submit', event => {
    event.preventDefault();
    submit();
  });
  form.elements.match.addEventListener('change', submit);
  onPress(form.querySelector('#clear'), () => {
    answered = null;
    go(Object.fromEntries([...read().keys()].map(name => [name, ''])));
    form.elements.words.focus();
  });
  // A click on the tab moves the focus only after the view has first been shown.
  link.addEventListener('click', () => setTimeout(() => form.elements.words.focus()));
  form.elements.words.focus();

  return () => {
    link.hash = `#search?${read()}`;
    showLines();
    const asked = JSON.stringify(question());
    if (asked !== answered) {
      answered = asked;
      Object.entries(FIELDS).forEach(([name, usual]) => form.elements[name].value = read().get(name) ?? usual);
      counters.forEach(show => show());
    }
  };
}
