import { pictureOf, totalsOf, type Picture } from '../../server/src/topology';
import { fold } from '../../server/src/topology/fold';
import { layOut, type Layout } from '../../server/src/topology/layout';
import { drawing, styleOf, toSvg } from '../../server/src/topology/svg';
import { type Graph, type TopologyAction, type TopologyState } from '../../server/src/protocol';
import { Canvas } from './canvas';
import { Outage } from './outage';

declare function acquireVsCodeApi(): { postMessage(action: TopologyAction): void };

type Item = Layout['nodes'][number] | Layout['edges'][number];

const MAX_UNFOLDED_MATCHES = 12;
const ARROWS: Partial<Record<string, readonly [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function part<T extends Element>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`The page has no ${id}`);
}

const editor = acquireVsCodeApi();
const [svg, stage] = [part('picture', SVGSVGElement), part('stage', SVGGElement)];
const [search, whatIf, live] = ['search', 'what-if', 'live'].map((id) => part(id, HTMLInputElement)) as [
  HTMLInputElement,
  HTMLInputElement,
  HTMLInputElement,
];
const canvas = new Canvas(svg, stage);
const outage = new Outage();
const unfolded = new Set<string>();
const items = new Map<Element, Item>();
let state: TopologyState | undefined;
let whole: Picture = { nodes: [], edges: [] };
let layout = layOut(whole);

const sheet = new CSSStyleSheet();
sheet.replaceSync(
  styleOf({
    ink: 'var(--vscode-editor-foreground)',
    paper: 'var(--vscode-editor-background)',
    line: 'var(--vscode-descriptionForeground)',
    accent: 'var(--vscode-textLink-foreground)',
    bad: 'var(--vscode-errorForeground)',
    risk: 'var(--vscode-editorWarning-foreground)',
  }),
);
document.adoptedStyleSheets = [sheet];

function matches(): string[] {
  const wanted = search.value.trim().toLowerCase();
  return wanted ? whole.nodes.filter(({ title }) => title.toLowerCase().includes(wanted)).map(({ key }) => key) : [];
}

const idOf = (item: Item | undefined): string | undefined =>
  item && ('key' in item ? item.key : `${item.from} ${item.to}`);

function describe(item: Item): string {
  if ('key' in item) return `${item.title}, ${item.subtitle}`;
  const titleOf = (key: string): string => layout.nodes.find((node) => node.key === key)?.title ?? '';
  const [first] = item.members;
  return `${titleOf(item.from)} dials ${titleOf(item.to)}, ${item.label}${first && 'problem' in first && first.problem ? `. ${first.problem}` : ''}`;
}

const fitReadably = (): void => canvas.fit(layout, layout.nodes.find(({ root }) => root) ?? layout.nodes[0]);

function draw(): void {
  const found = matches();
  const picture = fold(whole, new Set([...unfolded, ...(found.length <= MAX_UNFOLDED_MATCHES ? found : [])]));
  const focused = idOf(document.activeElement ? items.get(document.activeElement) : undefined);
  layout = layOut(picture);
  // Every name in it is escaped.
  stage.innerHTML = drawing(layout);
  items.clear();
  for (const element of stage.querySelectorAll<SVGGElement>('.node, .edge')) {
    const item = layout.nodes[Number(element.dataset.node)] ?? layout.edges[Number(element.dataset.edge)];
    if (!item) continue;
    items.set(element, item);
    const title = element.appendChild(document.createElementNS(svg.namespaceURI, 'title'));
    title.textContent = describe(item);
    element.setAttribute('role', 'button');
    element.tabIndex = item === layout.nodes[0] ? 0 : -1;
    if (idOf(item) === focused) element.focus();
  }
  if (!canvas.isMoved) fitReadably();
  mark();
}

/** Shows the search and the outage, without moving anything. */
function overviewOf(graph: Graph): string {
  const [gap] = graph.gaps;
  if (graph.nodes.length > 0) return totalsOf(graph);
  if (!gap) return 'These files define no node. "Meshwright: New…" writes one.';
  return `No node shows in what was examined. ${decodeURIComponent(gap.file.replace(/.*\//, ''))}, line ${gap.line}: ${gap.reason}`;
}

function mark(): void {
  const found = new Set(matches());
  const loss = state ? outage.assess(state.graph) : '';
  for (const old of stage.querySelectorAll('.tag')) old.remove();
  for (const [element, item] of items) {
    const fate = outage.stateOf(item);
    element.classList.toggle('off', fate === 'off');
    element.classList.toggle('cut', fate === 'cut');
    element.classList.toggle('found', 'key' in item && [item.key, ...item.members].some((key) => found.has(key)));
    if (!fate) continue;
    const tag = element.appendChild(document.createElementNS(svg.namespaceURI, 'text'));
    const y = 'key' in item ? item.y - item.height / 2 - 4 : item.y + 13;
    for (const [name, value] of Object.entries({ class: 'tag', x: item.x, y })) tag.setAttribute(name, String(value));
    tag.textContent = fate === 'off' ? '✕ SWITCHED OFF' : 'CUT OFF';
  }
  const hint = whatIf.checked ? 'Click a node or a link to switch it off.' : state && overviewOf(state.graph);
  part('status', HTMLElement).textContent = [search.value.trim() && `Found: ${found.size}.`, loss || hint]
    .filter(Boolean)
    .join(' ');
  part('refold', HTMLElement).hidden = unfolded.size === 0;
}

function open(item: Item): void {
  if ('key' in item && item.members.length > 1) {
    for (const key of item.members) unfolded.add(key);
    draw();
    return focusOn(item.members[0]);
  }
  const {
    file,
    line = 1,
    column = 1,
  } = ('key' in item ? state?.graph.nodes.find(({ key }) => key === item.key) : item.members[0]) ?? {};
  if (file !== undefined) editor.postMessage({ type: 'open', place: { file, line, column } });
}

function switchOff(item: Item): void {
  whatIf.checked = true;
  outage.toggle(item);
  mark();
}

function focusOn(key: string | undefined): void {
  const [element] =
    [...items].find(([, item]) => 'key' in item && [item.key, ...item.members].includes(key ?? '')) ?? [];
  if (element instanceof SVGElement) element.focus();
}

/** The nearest node or link in a direction. */
function step(from: Item, [dx, dy]: readonly [number, number]): void {
  const cost = ({ x, y }: Item): number => {
    const [ahead, aside] = [(x - from.x) * dx + (y - from.y) * dy, Math.abs((x - from.x) * dy + (y - from.y) * dx)];
    return ahead > 4 ? (dx ? 4 * ahead + aside : ahead + 4 * aside) : Infinity;
  };
  const [element, item] = [...items].reduce((best, next) => (cost(next[1]) < cost(best[1]) ? next : best));
  if (cost(item) < Infinity && element instanceof SVGElement) element.focus();
}

const itemOf = ({ target }: Event): Item | undefined => items.get((target as Element).closest('.node, .edge') ?? svg);

svg.addEventListener('click', (event) => {
  const item = itemOf(event);
  if (item) (whatIf.checked ? switchOff : open)(item);
});

svg.addEventListener('focusin', (event) => {
  const item = itemOf(event);
  if (item && (event.target as Element).matches(':focus-visible')) canvas.show(item);
});

document.addEventListener('keydown', (event) => {
  if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey) return;
  const [item, arrow] = [itemOf(event), ARROWS[event.key]];
  const actions: Partial<Record<string, () => void>> = {
    '+': () => canvas.zoomBy(1.25),
    '=': () => canvas.zoomBy(1.25),
    '-': () => canvas.zoomBy(0.8),
    '0': () => canvas.fit(layout),
    '/': () => search.focus(),
    ...(item && { Enter: () => open(item), ' ': () => switchOff(item) }),
    ...(arrow && {
      [event.key]: () => (item && !event.shiftKey ? step(item, arrow) : canvas.panBy(-80 * arrow[0], -80 * arrow[1])),
    }),
  };
  actions[event.key]?.();
  if (actions[event.key]) event.preventDefault();
});

search.addEventListener('input', () => {
  draw();
  const first = stage.querySelector('.found');
  const item = first && items.get(first);
  if (item) canvas.show(item);
});
search.addEventListener('keydown', ({ key }) => key === 'Enter' && focusOn(matches()[0]));
whatIf.addEventListener('change', () => {
  outage.clear();
  mark();
});
live.addEventListener('change', () =>
  editor.postMessage(state?.live ? { type: 'live', isOn: live.checked } : { type: 'pair' }),
);

const buttons = {
  'zoom-in': () => canvas.zoomBy(1.25),
  'zoom-out': () => canvas.zoomBy(0.8),
  fit: () => canvas.fit(layout),
  export: () => editor.postMessage({ type: 'export', svg: toSvg(layout) }),
  refold: () => {
    unfolded.clear();
    draw();
  },
};
for (const [id, action] of Object.entries(buttons)) part(id, HTMLButtonElement).addEventListener('click', action);

window.addEventListener('resize', () => canvas.isMoved || fitReadably());
window.addEventListener('message', ({ data }: MessageEvent<TopologyState>) => {
  state = data;
  whole = pictureOf(data.graph);
  live.checked = data.live?.isOn ?? false;
  part('live-label', HTMLElement).textContent = data.live ? `Live: ${data.live.label}` : 'Live: pair a connection…';
  part('live-switch', HTMLElement).hidden = !data.live && !data.canPair;
  draw();
});
editor.postMessage({ type: 'ready' });
