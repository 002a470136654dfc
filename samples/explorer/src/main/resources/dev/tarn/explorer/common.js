// What all views share. Text from the log enters the page only as text nodes, never as markup.

export const PALETTE = ['#0f6e84', '#e08a1e', '#5a9e4b', '#c8504a', '#7b62b3', '#3fa9c9', '#c25e9e', '#8a7350', '#6b7c8c'];

const TOKEN = new URLSearchParams(location.search).get('token');
const colours = new Map();

/** Gives a kind of event one colour in all views. */
export function colourOf(kind) {
  if (!colours.has(kind)) {
    colours.set(kind, PALETTE[colours.size % PALETTE.length]);
  }
  return colours.get(kind);
}

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const count = number => Number(number).toLocaleString('en');

export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

/** Takes a double click for one press, since by its second half the button may stand for something else. */
export function onPress(button, action) {
  button.addEventListener('click', event => event.detail > 1 || button.ariaDisabled === 'true' || action());
}

export async function request(question, pairs) {
  const response = await fetch(`api/${question}?${new URLSearchParams([['token', TOKEN], ...pairs])}`).catch(() => {
    throw new Error('The explorer does not answer. See that it is still running, and try again.');
  });
  const answer = await response.json();
  if (!response.ok) {
    throw new Error(answer.error);
  }
  return answer;
}

/** Asks the server, for the period in the header. The other parameters are forms, or lists of pairs. */
export function ask(question, ...sources) {
  return request(question, [document.querySelector('#period'), ...sources]
      .flatMap(source => source instanceof HTMLFormElement ? [...new FormData(source)] : source));
}

function size(bytes) {
  return bytes < 2 ** 20 ? `${(bytes / 1024).toFixed(1)} KiB` : `${count((bytes / 2 ** 20).toFixed(1))} MiB`;
}

function describe({millis, filesOpened, files, bytesRead, bytes}) {
  const time = `${millis < 10 ? millis.toFixed(1) : count(Math.round(millis))} ms`;
  return files === 0
      ? time
      : `${time} · skipped ${count(files - filesOpened)} of ${count(files)} files · read ${size(bytesRead)} of ${size(bytes)}`;
}

/** The requests for one part of the page. Of several under way, only the latest is shown. */
export class Latest {
  #turn = 0;

  constructor(part) {
    this.part = part;
  }

  /** `use` gets the answer, or an error. */
  async run(asking, use) {
    const turn = ++this.#turn;
    this.part.ariaBusy = 'true';
    const outcome = await asking().catch(failure => failure);
    if (turn === this.#turn) {
      use(outcome);
      this.part.ariaBusy = 'false';
    }
  }
}

/** A view's status line and SQL. */
export class Panel extends Latest {
  /** `draw` gets the answer, or null after a failure, and returns what to say of it. */
  show(asking, draw) {
    return this.run(asking, outcome => {
      const failed = outcome instanceof Error;
      const summary = draw(failed ? null : outcome);
      const status = this.part.querySelector('.status');
      status.classList.toggle('error', failed);
      status.textContent = failed ? outcome.message : `${summary} · ${describe(outcome.cost)}`;
      const sql = this.part.querySelector('.sql');
      sql.hidden = failed;
      if (!failed) {
        const values = outcome.parameters.map(value => JSON.stringify(value)).join(', ');
        sql.querySelector('pre').textContent = outcome.sql + (values && `\n-- with ${values}`);
      }
    });
  }
}
