// Whether the censuses prove that a search gives the whole answer, as `questions/coverage.py` decides.
// A question has the `rows` and `cols` of a lying grid, `periods` or null for all, and a scope.
"use strict";

/** The ways to have a symmetry about the centre of a grid, as groups. Any one of them is enough. */
const groupsOn = (index, symmetry, rows, cols) => index.centres[`${rows % 2}${cols % 2}${Number(rows === cols)}`][symmetry || "C1"];

const eitherWay = ({ rows, cols }) => [[rows, cols], [cols, rows]];

/** Whether what stands on the question's grid, with its symmetry, can stand on the census's with that one's. */
function hasRoom(census, question, index) {
  const { rows, cols, symmetry, free } = question;
  if (census.kind) return census.kind === question.kind; // It is a census of the whole plane.
  if (census.spaceships) return rows <= census.rows && cols <= census.cols && symmetry.startsWith(census.symmetry ?? "");
  const holds = (wanted) =>
    eitherWay(census).some(([down, across]) => {
      const spare = [down - rows, across - cols];
      const centred = (group) => spare.every((n, axis) => n % 2 === 0 || !index.centredAxes[group][axis]);
      if (Math.min(...spare) < 0 || (Math.max(...spare) > 0 && !free)) return false;
      return groupsOn(index, census.symmetry, down, across).some((group) => (group & wanted) === group && centred(group));
    });
  return groupsOn(index, symmetry, rows, cols).every(holds);
}

/** One census that holds the whole answer, or one for each period; none if any is missing. */
function proofsOf(question, censuses, index) {
  const most = Number.isFinite(question.population) ? question.population : question.rows * question.cols;
  const able = censuses.filter(
    (census) => (question.free || !census.free) && most <= (census.population ?? Infinity) && hasRoom(census, question, index),
  );
  const whole = able.find((census) => !census.period);
  if (whole) return [whole];
  const proofs = new Set();
  for (const [low, high] of question.periods ?? []) {
    for (let period = low; period <= high; period++) {
      const proof = able.find((census) => census.period === period);
      if (!proof) return [];
      proofs.add(proof);
    }
  }
  return [...proofs];
}

/** What may be said of the answer in one world: whether it is `complete`, and why in `words`. */
function verdictOn(question, world, index) {
  const { rows, cols } = question;
  const proofs = proofsOf(question, index.proofs[world], index);
  if (!proofs.length) {
    return { complete: false, words: index.shortfalls[world][`${rows}x${cols}`] ?? `Incomplete: ${rows}×${cols} has not been searched.` };
  }
  const imported = proofs.some((census) => census.imported) ? " (imported)" : "";
  const proof = (proofs.length > 1 ? `${proofs.length} censuses` : `the census of ${proofs[0].name}`) + imported;
  if (index.thinned) return { complete: false, words: `Only the selection is listed. It is drawn from ${proof}.` };
  return { complete: true, words: `Complete for ${rows}×${cols}: proved by ${proof}.` };
}
