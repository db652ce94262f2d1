// How a run in the playground ends, as `identify` finds it. The work is done a little at a time.
"use strict";

const MOST_GENERATIONS = { plane: 30000, bounded: 100000, torus: 100000 };
const MOST_CELLS = 20000; // A run that has more is given up.
const MOST_CELLS_NAMED = 3e6; // dead ones included, over the phases of a cycle
const GROWTH_CHECKS = 2500; // generations between looks for steady growth
const LONGEST_OBJECT = 256; // the longest period that is sought in the objects on a grid

/** A number of 53 bits that all but surely tells boards apart. */
function fingerprint(cells) {
  let [low, high] = [1, 1];
  for (const cell of cells) {
    low = Math.imul(low ^ (low >>> 15) ^ cell, 0x9e3779b1);
    high = Math.imul(high ^ (high >>> 13) ^ rowOf(cell), 0x85ebca6b) + low;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

function isNameable(phases) {
  const { rows, cols } = boundsOf(phases.flat());
  return phases.length * rows * cols <= MOST_CELLS_NAMED;
}

/** An object's id, unless it is too large, and whether it runs in Life too and so may bear a name. */
function* described(object) {
  const { phases, move } = object;
  const step = stepper({ rule: LIFE, topology: "plane" });
  return {
    id: isNameable(phases) ? yield* apgcodeOf(phases, move) : null,
    period: phases.length,
    move: move ? [rowOf(move), colOf(move)] : null,
    inLife: phases.every((cells, time) => same(step(cells), boardOf([object], time + 1))),
  };
}

/** Each kind of single object among these, with its `count`, the commonest first. */
function* tallyOf(objects, step) {
  const parts = [];
  for (const object of objects) {
    for (const part of yield* partsOf(object, step)) parts.push(yield* described(part));
  }
  const kinds = groupedBy(parts, (part) => part.id ?? part).map((alike) => ({ ...alike[0], count: alike.length }));
  return kinds.sort((a, b) => b.count - a.count);
}

/** The board of a torus, cut open along the widest gaps between its rows and between its columns. */
function cutOpen(cells, grid) {
  const [row, col] = [[rowOf, grid.rows], [colOf, grid.cols]].map(([of, side]) => {
    const used = inOrder([...new Set(cells.map(of))]);
    const gaps = used.map((line, n) => wrapped(line - used.at(n - 1) - 1, side));
    return used[gaps.indexOf(Math.max(...gaps))];
  });
  return moved(wrappedOn(grid, moved(cells, -cellAt(row, col))), cellAt(row, col));
}

/** The objects that run on the plane just as a grid's cycle does; none if it needs its walls or its seam. */
function* freeObjectsIn(phaseAt, period, grid) {
  const [step, torus] = [stepper({ ...grid, topology: "plane" }), grid.topology === "torus"];
  const objects = yield* objectsIn(torus ? cutOpen(phaseAt(0), grid) : phaseAt(0), step, Math.min(period, LONGEST_OBJECT));
  if (!objects) return [];
  for (let time = 1; time <= period; time++) {
    const alone = boardOf(objects, time);
    if (!same(torus ? wrappedOn(grid, alone) : alone, phaseAt(time))) return [];
    yield;
  }
  return yield* tallyOf(objects, step);
}

/** The end of a run on a grid. */
function* cycleReached(at, grid, generation, period) {
  const phaseAt = (time) => at(generation + time);
  const end = { generation, period, population: phaseAt(0).length, whole: null, objects: [] };
  if (!end.population) return end;
  end.objects = yield* freeObjectsIn(phaseAt, period, grid);
  if (period * grid.rows * grid.cols > MOST_CELLS_NAMED) return end;
  const phases = upTo(period).map(phaseAt);
  const id = yield* idOf(phases, grid);
  return { ...end, whole: id[0] === "x" ? yield* described({ phases, move: 0 }) : { id, period } };
}

/** The end of a run on the plane, whose latest board is these objects. It has no period if they scatter. */
function* ashReached(objects, step, prints) {
  const now = prints.length - 1;
  let generation = now;
  while (generation && fingerprint(boardOf(objects, generation - 1 - now)) === prints[generation - 1]) {
    generation--;
    yield;
  }
  const period = fleetsOf(objects).length > 1 ? null : commonPeriod(objects);
  const cells = boardOf(objects, generation - now);
  const whole = cells.length && period && period <= now + LONGEST_OBJECT && (yield* objectOf(cells, step, period));
  return {
    generation,
    period,
    population: cells.length,
    whole: whole ? yield* described(whole) : null,
    objects: yield* tallyOf(objects, step),
  };
}

/** The cells gained and the generations that it took, if the later half of a run has gained just so. */
function steadyGrowth(populations) {
  const recent = populations.slice(populations.length >> 1);
  const gain = (period, time = 0) => recent[time + period] - recent[time];
  const steady = (period) => gain(period) > 0 && recent.slice(period).every((_, time) => gain(period, time) === gain(period));
  const period = upTo(recent.length >> 2).find(steady);
  return period && { cells: gain(period), period };
}

/** Yields each generation that it has reached, and returns the end. One that was given up is `unsettled`. */
function* endOf(at, grid) {
  const [plane, step] = [grid.topology === "plane", stepper(grid)];
  const shapeOf = (cells) => (plane ? moved(cells, -cells[0]) : cells);
  const areaAt = (time) => boundsOf(at(time)).rows * boundsOf(at(time)).cols;
  const [seen, prints, populations] = [new Map(), [], []];
  for (let now = 0, due = 16; ; now++) {
    const cells = at(now);
    const shape = fingerprint(shapeOf(cells));
    const period = seen.has(shape) && same(shapeOf(at(seen.get(shape))), shapeOf(cells)) ? now - seen.get(shape) : 0;
    seen.set(shape, now);
    prints.push(fingerprint(cells));
    populations.push(cells.length);
    if (period && !plane) return yield* cycleReached(at, grid, now - period, period);
    const last = now === MOST_GENERATIONS[grid.topology] || cells.length > MOST_CELLS;
    if (plane && (period || last || now === due)) {
      due = now + 16 + (now >> 2);
      const longest = 16 << (32 - Math.clz32(now >> 8)); // it grows with the run
      const lead = upTo(Math.min(now, longest) >> 2).map((time, _, all) => at(now - all.length + time));
      const objects = yield* objectsIn(cells, step, period || longest, lead);
      if (objects) return yield* ashReached(objects, step, prints);
    }
    // A stream that has yet to pass all the rest may still be eaten.
    const spreads = plane && now > GROWTH_CHECKS && now % GROWTH_CHECKS === 0 && areaAt(now - GROWTH_CHECKS) < areaAt(now);
    const growth = spreads && steadyGrowth(populations);
    if (last || growth) return { generation: now, population: cells.length, unsettled: true, growth };
    yield now;
  }
}

/** A run of a board: `at` gives any generation, and `work` looks further for its `end`. */
function runOf(cells, grid) {
  const at = timeline(cells, grid);
  const search = endOf(at, grid);
  const run = { at, reached: 0, end: null, work };

  function work(milliseconds, farEnough = Infinity) {
    const deadline = performance.now() + milliseconds;
    while (!run.end && run.reached < farEnough && performance.now() < deadline) {
      const { done, value } = search.next();
      if (done) run.end = value;
      else run.reached = value ?? run.reached;
    }
  }

  return run;
}
