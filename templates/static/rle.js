// Rules and RLE as visitors type and paste them. Faults are thrown, as sentences.
"use strict";

const MOST_SIDE = 100;

/** A rule in the form that `tableOf` reads, from its name or any usual spelling. */
function parseRule(text, named) {
  const plain = plainName(text).replace(/(history|super)$/, "");
  const known = named.find(([, ...names]) => names.some((name) => plainName(name) === plain));
  const spelled = (known?.[0] ?? text).toLowerCase().replace(/\s|(history|super)$/g, "");
  const terms = "(?:[0-8](?:-?[aceijknqrtwyz]+)?)*";
  const [b, s] = [`(?<birth>${terms})`, `(?<survival>${terms})`];
  const forms = [`b${b}(?:[/_]?s|/|$)${s}`, `s${s}[/_]?b${b}`, `${s}/b?${b}`];
  const { birth, survival } = forms.map((form) => spelled.match(`^${form}$`)).find(Boolean)?.groups ?? {};
  const counts = [...`${birth}/${survival}`.matchAll(/(\d)-?([a-z]*)/g)];
  if (birth === undefined || counts.some(([, n, letters]) => [...letters].some((x) => !(x in LETTERS[n])))) {
    throw new Error(`“${text}” is not a rule. Write one like B3/S23 or B3/S2-i34q, or a name like HighLife.`);
  }
  if (birth.includes("0")) throw new Error("Rules with B0, birth with no neighbours, are not supported.");
  return `B${birth}/S${survival}`;
}

/** The live cells of runs such as `bo$2bo$3o`, as pairs of a row and a column. */
function cellsIn(runs) {
  const data = runs.split("!")[0].replace(/\s/g, "");
  const stray = data.match(/[^\dbo$.A]|\d$/);
  if (stray) throw new Error(`This is not RLE: “${stray[0]}” is out of place among the counts, b, o and $.`);
  const cells = [];
  let [row, col] = [0, 0];
  for (const [, digits, symbol] of data.matchAll(/(\d*)(\D)/g)) {
    const count = Number(digits || 1);
    if (symbol === "$") [row, col] = [row + count, 0];
    else col += count;
    if (!"oA".includes(symbol)) continue;
    if (row >= MOST_SIDE || col > MOST_SIDE) throw new Error(`A side may be at most ${MOST_SIDE} cells.`);
    for (let n = col - count; n < col; n++) cells.push([row, n]);
  }
  return cells;
}

/** A whole file: its cells, the size of its frame, and any rule and grid that it names. */
function parseRle(text) {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim()).filter((line) => line && line[0] !== "#");
  const at = lines.findIndex((line) => /^x\s*=/i.test(line));
  const header = lines[at] ?? "";
  const cells = cellsIn(lines.slice(at + 1).join(""));
  if (!cells.length && at < 0) throw new Error("Paste RLE, such as bo$2bo$3o!");
  const [height, width] = ["y", "x"].map((key, axis) =>
    Math.max(header.match(new RegExp(`\\b${key}\\s*=\\s*(\\d+)`, "i"))?.[1] ?? 0, ...cells.map((cell) => cell[axis] + 1)),
  );
  const [, rule, suffix] = header.match(/rule\s*=\s*([^:]+)(?::(.*))?/i) ?? [];
  const [, kind, cols, rows = cols] = suffix?.match(/^\s*([pt])(\d+)(?:\s*,\s*(\d+))?$/i) ?? [];
  if (suffix && !kind) throw new Error(`The grid “${suffix}” is not supported. Use :Pw,h or :Tw,h.`);
  const grid = kind && { rows: Number(rows), cols: Number(cols), torus: Number(kind.toLowerCase() === "t") };
  return { cells, height, width, rule, grid };
}

function runsOf(board, { cols }) {
  const rows = [...board].map((cell) => "bo"[cell]).join("").match(new RegExp(`.{${cols}}`, "g"));
  const runs = rows.map((row) => row.replace(/b+$/, "")).join("$").replace(/\$+$/, "");
  return runs.replace(/(.)\1+/g, (run) => run.length + run[0]);
}

function rleOf(board, grid) {
  const { rows, cols, rule, torus } = grid;
  const lines = `${runsOf(board, grid)}!`.match(/.{0,69}\D/g);
  return [`x = ${cols}, y = ${rows}, rule = ${rule}:${torus ? "T" : "P"}${cols},${rows}`, ...lines].join("\n");
}
