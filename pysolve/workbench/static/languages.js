// Highlighting. It only colours words: the rules are read by the same parsers as on the command line.
import { StreamLanguage } from "./codemirror.js";

/** @type {Record<string, [RegExp, string | null][]>} */
const TOKENS = {
  game: [
    [/^#.*/, "comment"],
    [/^"[^"]*"?/, "string"],
    [
      /^(game|players|enum|let|def|state|move|chance|estimate|view|symmetry|win|lose|draw|payoff|stuck|wins|loses|draws|if|then|elif|else|for|in|and|or|not|set|bag|list|of|use|show|repeat|earn|me|you|turn)\b/,
      "keyword",
    ],
    [/^\p{Lu}[\p{L}\d_]*/u, "typeName"],
    [/^[:+\-*|&]=|^->/, "operator"],
  ],
  prolog: [
    [/^%.*/, "comment"],
    [/^'(\\.|[^'\\])*'?|^"(\\.|[^"\\])*"?/, "string"],
    [/^(players|initial|to_move|move|ending|stuck|estimate|chance|view|show)(?=\()|^is\b/, "keyword"],
    [/^[\p{Lu}_][\p{L}\d_]*/u, "typeName"],
    [/^(:-|->|\\\+|!|;)/, "operator"],
  ],
  gdl: [
    [/^;.*/, "comment"],
    [/^(role|init|true|next|legal|does|goal|terminal|distinct|not|or|base|input)\b/, "keyword"],
    [/^\?[\w-]+/, "typeName"],
    [/^<=/, "operator"],
  ],
  tree: [
    [/^[#%].*/, "comment"],
    [/^"[^"]*"?/, "string"],
    [/^(players|max|min|chance)\b/, "keyword"],
  ],
};
/** @type {[RegExp, string | null][]} */
const COMMON = [
  [/^\d+(\.\d+)?/, "number"],
  [/^[\p{L}_][\p{L}\d_]*/u, null],
];
/** @type {Record<string, string>} */
const SUFFIXES = { game: "game", pl: "prolog", pro: "prolog", prolog: "prolog", kif: "gdl", gdl: "gdl" };

export function formatOf(/** @type {{name: string, format?: string | null}} */ rules) {
  return (
    rules.format ??
    SUFFIXES[
      rules.name
        .toLowerCase()
        .replace(/\.txt$/, "")
        .split(".")
        .pop() ?? ""
    ] ??
    "tree"
  );
}

export function language(/** @type {string} */ format) {
  const tokens = [...(TOKENS[format] ?? TOKENS.tree), ...COMMON];
  return StreamLanguage.define({
    languageData: { commentTokens: { line: { prolog: "%", gdl: ";" }[format] ?? "#" } },
    startState: () => ({ inComment: false }),
    token(stream, state) {
      if (state.inComment || (format === "prolog" && stream.match("/*"))) {
        state.inComment = !stream.match(/^.*?\*\//);
        if (state.inComment) stream.skipToEnd();
        return "comment";
      }
      for (const [pattern, style] of tokens) if (stream.match(pattern)) return style;
      stream.next();
      return null;
    },
  });
}
