// Work in the browser's storage, and in links. Both formats have a version.
/** @import {Rules, Work} from "./types.d.ts" */

export const VERSION = 1;
const MAX_LINK_BYTES = 2 ** 22;

/** Storage can be full or turned off, and the page works without it. */
export function keep(/** @type {string} */ key, /** @type {unknown} */ value) {
  try {
    localStorage.setItem(`pysolve:${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function kept(/** @type {string} */ key) {
  try {
    return JSON.parse(localStorage.getItem(`pysolve:${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @returns {Promise<string>} what follows the address */
export async function toLink(/** @type {Work} */ work) {
  const text = JSON.stringify({ rules: work.rules, moves: work.moves.slice(0, work.step) });
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v${VERSION}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** @returns {Promise<{rules: Rules, moves: string[]}>} */
export async function fromLink(/** @type {string} */ link) {
  const [, version, base64] = link.trim().match(/#v(\d+)=([\w-]*)$/) ?? [];
  if (Number(version) > VERSION) throw new Error("this link was made by a newer pysolve");
  try {
    const bytes = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (c) =>
      c.charCodeAt(0),
    );
    let size = 0;
    const bounded = new TransformStream({
      transform(chunk, out) {
        size += chunk.length;
        if (size > MAX_LINK_BYTES) throw new RangeError();
        out.enqueue(chunk);
      },
    });
    const text = new Blob([bytes])
      .stream()
      .pipeThrough(new DecompressionStream("deflate"))
      .pipeThrough(bounded);
    const { rules, moves } = await new Response(text).json();
    if (![rules.name, rules.text, ...moves].every((each) => typeof each === "string")) throw new TypeError();
    return { rules, moves };
  } catch (cause) {
    throw new Error("this link is damaged, cut short or too large", { cause });
  }
}

/** A file's text, in the encodings that the command line reads. */
export async function textOf(/** @type {File} */ file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const wide =
    bytes[0] === 0xff || bytes[1] === 0
      ? "utf-16le"
      : bytes[0] === 0xfe || bytes[0] === 0
        ? "utf-16be"
        : null;
  try {
    return new TextDecoder(wide ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}
