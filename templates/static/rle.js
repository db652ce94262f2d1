// RLE in and out, as `formats/rle.py` reads it. Faults are thrown, as sentences.
"use strict";

// Whatever a run or a drawing can reach must be read back, from its address or from its RLE.
const [LONGEST_SIDE, MOST_CELLS_READ] = [ROW / 4, 200000];
const HEADER = /^(x|y|rule)\s*=/i;
const CODE_BLOCK = /\[code\]|^```\w*$/i;
const RULE_COMMENT = /^#r(?![a-z]{3})(.*)|^#R\s*([bsBS]?(?:\d[-\da-zA-Z]*)?\/\S*)$/;
const FROM_5S = /^\d+,\s*([^\s,]+),(?:\s*-?\d+,){3}\s*(?=[\dbo]*[$!])/; // a line of that collection of ships

/** The lines that are not blank: of the first code block, if it is a post, and without marks of quotation. */
function linesOf(text) {
  const split = (all) => all.split(/[\r\n]/).map((line) => line.trim()).filter(Boolean);
  let lines = split(text.replace(/[\ufeff\u200b]/g, ""));
  if (lines.every((line) => line[0] === ">")) lines = split(lines.join("\n").replace(/^[ \t>]*>/gm, ""));
  const first = lines.findIndex((line) => !/^[#!]/.test(line) && (CODE_BLOCK.test(line) || /^(x\s*=|[\dbo$]+!)/i.test(line)));
  if (CODE_BLOCK.test(lines[first] ?? "")) {
    const block = [lines[first].split(CODE_BLOCK)[1], ...lines.slice(first + 1)].join("\n");
    lines = split(block.split(/\[\/code\]|```/i)[0]);
  }
  return lines.map((line) => line.replace(FROM_5S, "x = 0, y = 0, rule = $1 "));
}

/** The header's values, and any data that has lost the line end before it. */
function headerIn(line) {
  const [, header, data] = line.match(/^(.*?)(\S*[$!].*|)$/);
  if (/^\S*=/.test(data)) throw new Error("The header runs into the cells; start a new line after it.");
  const [, ...pairs] = header.split(/\b([a-z]+)\s*=(?!=)/i);
  const values = {};
  for (let n = 0; n < pairs.length; n += 2) values[pairs[n].toLowerCase()] = pairs[n + 1].replace(/^[\s,;]+|[\s,;]+$/g, "");
  const { x, y, rule, ...others } = values;
  for (const [key, value] of Object.entries(others)) {
    if (/\d\/|\/\w*\d/.test(value) || !x || !y) throw new Error(`The header has an unknown “${key}”; give x, y and rule.`);
  }
  return [values, data];
}

/** What the comments and the header say, the data up to `!`, and whether another pattern follows. */
function sectionsOf(lines) {
  const header = lines.findIndex((line) => HEADER.test(line) || /^([\dboxy.$]*[bo$][\dboxy.$]*!?|[^#!]*CXRLE.*)$/.test(line));
  const first = HEADER.test(lines[header] ?? "") ? header : 0; // any words before a header are passed over
  const fields = {};
  let [data, atTop, position] = ["", true, undefined];
  for (let [n, line] of lines.entries()) {
    atTop &&= line.startsWith("#CXRLE"); // Golly heeds it nowhere else
    const [, lower, upper] = line.match(RULE_COMMENT) ?? [];
    if (atTop && line.replace(/#CXRLE|gen\s*=\S*/gi, "").trim()) position ??= line;
    else if (/^#(?!CXRLE\s|C\s)\S*\s*Pos=/.test(line)) position = "unreadable";
    else if ((lower ?? upper) !== undefined && !("x" in fields)) fields.rule ??= lower ?? upper;
    if (line[0] === "#" || n < first) continue;
    if (!data && HEADER.test(line)) {
      const [values, rest] = headerIn(line);
      Object.assign(fields, values);
      line = rest;
    }
    data += line.replace(/!.*/, "!").replace(/\s/g, "");
    if (data.endsWith("!")) {
      return { fields, position, data, more: lines.slice(n + 1).some((later) => /^(x\s*=\s*\d|[\dbo$]*o[\dbo$]*!)/i.test(later)) };
    }
  }
  return { fields, position, data, more: false };
}

/** The live cells of runs such as `bo$2bo$3o`, the rows that they span and whether they draw anything. */
function parseRuns(runs, history = false) {
  const data = (history ? runs.replaceAll("pA", "A") : runs).replace(/\d*!$/, "");
  let [dead, alive] = history ? ["b.BDFHJLNPRTVX", "oACEGIKMOQSUW"] : ["b.", "oA"];
  if (!/[p-y][A-X]/.test(data)) alive += "pqrstuvwxy"; // which would be a state beyond the first 24
  if (!history && data.includes("O") && data === data.toUpperCase()) [dead, alive] = ["B", "O"];
  const stray = data.match(`[^\\d$${dead}${alive}]|\\d$`);
  if (stray) throw new Error(`This is not RLE: “${stray[0]}” is out of place among the counts, b, o and $.`);
  const cells = [];
  let [row, col] = [0, 0];
  for (const [, digits, symbol] of data.matchAll(/(\d*)(\D)/g)) {
    const count = Number(digits || 1);
    if (!count) throw new Error("A run count of 0 draws nothing; remove it or mend it.");
    [row, col] = symbol === "$" ? [row + count, 0] : [row, col + count];
    const live = alive.includes(symbol) ? count : 0;
    if (Math.max(row, col) > LONGEST_SIDE || cells.length + live > MOST_CELLS_READ) {
      throw new Error(`That is too large: a pattern has at most ${thousands(MOST_CELLS_READ)} cells, and ${thousands(LONGEST_SIDE)} on a side.`);
    }
    for (let n = live; n; n--) cells.push(cellAt(row, col - n));
  }
  return { cells, height: row + 1, blank: !/[^\d$]/.test(data) };
}

function sideIn(text = "0") {
  if (!/^-?\d+$/.test(text)) throw new Error(`“${text}” is not a size; write x = 3, y = 3, rule = B3/S23.`);
  return Math.max(Number(text), 0);
}

/** Where Golly puts the top left cell of a file on its grid. */
function cornerOn({ rows, cols }, height, width, position) {
  if (position === undefined) {
    const fits = height > 0 && height <= rows && width > 0 && width <= cols;
    return fits ? cellAt((rows >> 1) - (height >> 1), (cols >> 1) - (width >> 1)) : 0;
  }
  const [, x, y] = position.match(/Pos\s*=\s*([-+]?\d{1,5})\s*,\s*([-+]?\d{1,5})(?!\S)/i) ?? [];
  if (!x) throw new Error("The position is unreadable; write #CXRLE Pos=x,y.");
  return cellAt((rows >> 1) + Number(y), (cols >> 1) + Number(x));
}

function checkedCells(grid, cells) {
  if (grid.topology !== "plane" && !cells.every((cell) => isOn(grid, cell))) {
    throw new Error(`Live cells fall outside the ${grid.rows}×${grid.cols} grid.`);
  }
  return cells;
}

/** A file's cells and its grid, on which they are placed. It is `bare` if it has nothing but runs. */
function parseRle(text) {
  const { fields, position, data, more } = sectionsOf(linesOf(text));
  const { history, ...grid } = parseSetting(fields.rule ?? LIFE);
  const [rows, cols] = [fields.y, fields.x].map(sideIn);
  const { cells, height, blank } = parseRuns(data, history);
  const [bare, ended, plane] = [!Object.keys(fields).length, data.endsWith("!"), grid.topology === "plane"];
  if (!("x" in fields) && (blank || !/[$!\db]/.test(data))) throw new Error("This is not RLE, which looks like bo$2bo$3o!");
  if (blank && rows && cols && (plane || !ended)) throw new Error("No cells follow the header; copy the whole pattern.");
  if (!ended && height < rows && rows !== grid.rows) {
    throw new Error(`The data stops short of its ${rows} rows; copy it all, or end it with !`);
  }
  const corner = plane ? 0 : cornerOn(grid, rows, cols, position);
  return { grid, cells: checkedCells(grid, moved(cells, corner)), bare, more };
}

/** The runs of a board that has no cell above or to the left of the first. */
function runsOf(cells) {
  const run = (count, symbol) => (count > 1 ? count + symbol : symbol.repeat(count));
  let [runs, next] = ["", 0];
  for (const cell of cells) {
    const down = rowOf(cell) - rowOf(next);
    runs += `${run(down, "$")}${run(down ? colOf(cell) : cell - next, "b")}o`;
    next = cell + 1;
  }
  return runs.replace(/oo+/g, ({ length }) => run(length, "o"));
}

function rleOf(cells, grid) {
  const { corner = 0, rows, cols } = grid.topology === "plane" ? boundsOf(cells) : grid;
  const suffix = { plane: "", bounded: `:P${cols},${rows}`, torus: `:T${cols},${rows}` }[grid.topology];
  const lines = `${runsOf(moved(cells, -corner)) || "b"}!`.match(/.{0,69}\D/g);
  return [`x = ${cols}, y = ${rows}, rule = ${grid.rule}${suffix}`, ...lines].join("\n");
}
