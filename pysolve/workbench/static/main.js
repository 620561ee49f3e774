// Starts the page: where the first rules come from, and the controls round the workbench.
/** @import {Rules, Start, Work} from "./types.d.ts" */
import { TABS, Workbench } from "./bench.js";
import { byId, make } from "./dom.js";
import { localHost, staticHost } from "./hosts.js";
import { formatOf } from "./languages.js";
import { fromLink, keep, kept, textOf, toLink, VERSION } from "./saving.js";

const FIRST_EXAMPLE = "mnk.game";
const WATCH_MS = 700;

/** @type {Start} */
const start = await (await fetch("start.json")).json();
const local = start.host === "local";
const examples = start.examples.map(({ name, text }) => ({ name, text }));
const games = [...start.games, ...examples];
/** @type {Rules | undefined} */
const watched = local ? start.games[0] : undefined;
const onDisk = async () => /** @type {string | null} */ (await (await fetch("file")).json());
if (watched) watched.text = (await onDisk()) ?? watched.text;
const basis = () => JSON.stringify([start.games[0], start.after]);
const key = local ? `work:${watched?.name ?? ""}` : `work:${location.pathname}`;

/** @type {Work | null} */
const saved = kept(key)?.version === VERSION ? kept(key) : null;
const first = start.games[0] ?? games.find(({ name }) => name === FIRST_EXAMPLE) ?? games[0];
const moves = start.after ?? [];
const work = saved ?? {
  version: VERSION,
  rules: first,
  moves,
  step: moves.length,
  trusted: true,
  basis: basis(),
};
const bench = new Workbench(local ? localHost() : staticHost(), work, (changed) => {
  byId("where").textContent = keep(key, { ...changed, basis: basis() })
    ? where
    : "This browser keeps nothing: download your work";
});
const where = local ? "" : "Runs in this browser. The native engine and tablebases need pysolve open.";

bench.show("play");
bench.open(work.rules, work.moves, work.trusted, work.step);
if (watched && work.basis !== basis()) replaceWith(watched, moves);
if (location.hash) await follow(location.hash);
addEventListener("hashchange", () => follow(location.hash));
if (watched) watch(watched);

/** The text that is replaced stays in the editor's history. */
function replaceWith(/** @type {Rules} */ rules, /** @type {string[]} */ after, trusted = true) {
  const old = bench.work().rules;
  const edited = old.text !== rules.text && !games.some(({ text }) => text === old.text);
  bench.open(rules, after, trusted);
  if (edited)
    bench.say({ message: `Ctrl-Z in the editor brings back your earlier text of ${old.name}.` }, "note");
}

/** On a web space only Prolog can reach anything, and there only what the page itself can. */
async function follow(/** @type {string} */ link) {
  history.replaceState(null, "", location.pathname);
  try {
    const shared = await fromLink(link);
    const { name, text, format, params, set, state, turn, convention } = shared.rules;
    const rules = { name, text, format, params, set, state, turn, convention };
    replaceWith(rules, shared.moves, !local && ["game", "tree"].includes(formatOf(rules)));
    // They are not in the editor, and a Prolog state is a term like any other.
    if (state) bench.say({ message: `The link starts from the state ${state}` }, "note");
  } catch (error) {
    bench.say({ message: /** @type {Error} */ (error).message });
  }
}

async function watch(/** @type {Rules} */ file) {
  const text = await onDisk().catch(() => null);
  if (text !== null && text !== file.text) {
    const { rules, moves: played, step, trusted } = bench.work();
    if (rules.name === file.name && trusted) replaceWith({ ...rules, text }, played.slice(0, step));
    file.text = text;
    keep(key, { ...bench.work(), basis: basis() });
  }
  setTimeout(watch, WATCH_MS, file);
}

const option = (/** @type {string} */ label, /** @type {number} */ index) =>
  make("option", { value: index }, label);
byId("games").append(
  make("option", { value: "" }, "Open an example…"),
  ...start.games.map(({ name }, index) => option(name, index)),
  ...start.examples.map(({ name, about }, index) => option(`${name}: ${about}`, start.games.length + index)),
);
byId("games").onchange = () => byId("games").value && replaceWith(games[Number(byId("games").value)], []);
byId("engines").hidden = !local;

byId("upload").onclick = () => byId("file").click();
byId("file").onchange = async (event) => {
  const [file] = /** @type {HTMLInputElement} */ (event.target).files ?? [];
  if (file) replaceWith({ name: file.name, text: await textOf(file) }, []);
  byId("file").value = "";
};
byId("download").onclick = () => {
  const { name, text } = bench.work().rules;
  make("a", {
    href: URL.createObjectURL(new Blob([text], { type: "application/octet-stream" })),
    download: name,
  }).click();
};

byId("share").onclick = async () => {
  // The local address has the token in its path, and a link must not give that away.
  byId("link").value = location.origin + (local ? "/" : location.pathname) + (await toLink(bench.work()));
  byId("link-note").hidden = !local;
  byId("pasted").value = "";
  byId("copy").textContent = "Copy";
  /** @type {HTMLDialogElement} */ (document.getElementById("sharing")).showModal();
};
byId("copy").onclick = async () => {
  /** @type {HTMLInputElement} */ (document.getElementById("link")).select();
  await navigator.clipboard?.writeText(byId("link").value);
  byId("copy").textContent = navigator.clipboard ? "Copied" : "Press Ctrl-C";
};
byId("follow").onclick = () => byId("pasted").value && follow(byId("pasted").value);

byId("wide").onclick = () =>
  byId("wide").setAttribute("aria-pressed", String(document.body.classList.toggle("wide")));
const { dataset } = document.documentElement;
dataset.theme = kept("theme") ?? "";
byId("theme").onclick = () => {
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  keep("theme", dataset.theme);
};

for (const tab of TABS) byId(`tab-${tab}`).onclick = () => bench.show(tab);
addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const target = /** @type {HTMLElement} */ (event.target);
  if (
    !step ||
    event.altKey ||
    event.ctrlKey ||
    event.metaKey ||
    target.closest("input, select, dialog, #editor")
  )
    return;
  if (target.role === "tab") {
    const shown = TABS.filter((tab) => byId(`tab-${tab}`).offsetWidth);
    const next = shown.at((shown.indexOf(target.id.replace("tab-", "")) + step) % shown.length) ?? "play";
    bench.show(next);
    byId(`tab-${next}`).focus();
  } else if (step < 0) bench.undo();
  else bench.redo();
});
