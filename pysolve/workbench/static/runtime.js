// The static host's Web Worker: our Python in Pyodide, and the Prolog core in swipl-wasm.
// To stop it is to end it, so it needs no special headers from the web space.

const at = (/** @type {string} */ path) => new URL(path, import.meta.url).href;
const say = (/** @type {object} */ message) => postMessage(JSON.stringify(message));
const ignore = () => {};
// No question holds this many Prologs at once.
const MOST_PROLOGS = 4;

async function fetched(/** @type {string} */ path) {
  const response = await fetch(at(path));
  if (!response.ok) throw new Error(`this site lacks its file ${path}`);
  return response;
}

/** @type {((request: string, hear: (line: string) => void) => void)[]} */
const spareProlog = [];

async function startPython() {
  const ours = fetched("python.zip").then((response) => response.arrayBuffer());
  const { loadPyodide } = await import(at("pyodide/pyodide.mjs"));
  const pyodide = await loadPyodide({ indexURL: at("pyodide/"), stdout: ignore, stderr: ignore });
  pyodide.FS.writeFile("/python.zip", new Uint8Array(await ours));
  pyodide.runPython(
    "import sys, zipfile; zipfile.ZipFile('/python.zip').extractall('/app'); sys.path.append('/app')",
  );
  const send = (/** @type {string} */ text) => postMessage(text);
  return pyodide.pyimport("pysolve.workbench.in_browser").start(() => spareProlog.pop(), send);
}

/** @type {Promise<[any, Record<string, string>]> | undefined} */
let prologFiles;

/** The server reads its requests from one file, and writes its replies to a device. */
async function startProlog() {
  prologFiles ??= Promise.all([
    import(at("swipl-wasm/swipl-web.js")),
    fetched("prolog.json").then((r) => r.json()),
  ]);
  const [{ default: SWIPL }, files] = await prologFiles;
  const locateFile = (/** @type {string} */ name) => at(`swipl-wasm/${name}`);
  const { FS, prolog } = await SWIPL({
    arguments: ["-q"],
    locateFile,
    print: ignore,
    printErr: ignore,
    stdin: () => null,
  });
  const folder = "/app/pysolve/data/";
  for (const [name, text] of Object.entries(files)) {
    FS.mkdirTree(folder + name.slice(0, name.lastIndexOf("/")));
    FS.writeFile(folder + name, text);
  }
  const decoder = new TextDecoder();
  let unread = "";
  /** @type {(line: string) => void} */
  let listener = ignore;
  const device = FS.makedev(70, 0);
  FS.registerDevice(device, {
    write(
      /** @type {unknown} */ _,
      /** @type {Int8Array} */ heap,
      /** @type {number} */ start,
      /** @type {number} */ length,
    ) {
      const lines = (unread + decoder.decode(heap.slice(start, start + length), { stream: true })).split(
        "\n",
      );
      unread = lines.pop() ?? "";
      lines.forEach((line) => listener(line));
      return length;
    },
  });
  FS.mkdirTree("/dev/fd");
  FS.mkdev("/dev/fd/4", device);
  prolog.call(`use_module('${folder}prolog/bridge/server', [])`);
  spareProlog.push((request, hear) => {
    listener = hear;
    FS.writeFile("/dev/fd/3", `${request}\n`);
    prolog.call("bridge_server:serve(3, 4)");
  });
}

const python = startPython();
python.catch(ignore);
let started = false;

onmessage = async ({ data }) => {
  try {
    if (!started) say({ progress: "starting Python" });
    const handle = await python;
    started = true;
    say({ progress: "" });
    for (let needed = 1; !handle(data); needed += 1) {
      if (needed > MOST_PROLOGS) throw new Error("this needs more than a browser has; use pysolve open");
      say({ progress: "starting Prolog" });
      while (spareProlog.length < needed) await startProlog();
      say({ progress: "" });
    }
  } catch (error) {
    say({ crash: String(/** @type {Error} */ (error).message ?? error) });
  }
};
