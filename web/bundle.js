// Packs CodeMirror, with its licences, into the file that the workbench loads.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const outfile = "pysolve/workbench/static/codemirror.js";
const options = { bundle: true, minify: true, metafile: true, format: "esm", target: "es2022" };
const { metafile } = await build({ entryPoints: ["web/codemirror.js"], outfile, ...options });
const folders = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
);
const licences = [...new Set(folders)].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  return `${name} ${version}\n\n${readFileSync(`${folder}/LICENSE`, "utf8")}`;
});
writeFileSync(outfile.replace(/js$/, "licenses.txt"), licences.join("\n\n"));
