// The inner loops of a language model on the CPU. Addresses and anything named `…Bytes` count bytes.
// Each number is summed by one thread in one order, and with no fused multiply-add, so every machine gives the same bits.
import { range } from 'es-toolkit';
import { f32x4, i32, type Code, type Routine, type Scope, type Variable } from './assembler';

/** A product is computed in tiles of this size. With the 8 sums of one, its operands just fill x86's registers. */
export const [TILE_ROWS, PANEL] = [4, 8];

/**
 * y = x · weights, for the task's share of the panels. A panel is [inputs, PANEL]. In 16 bits, a word of it holds two
 * columns that are 4 apart, and each is widened by a shift. `rows` is a multiple of TILE_ROWS.
 */
const product =
  (weightBytes: 2 | 4): Routine =>
  ({ integer, vector, loop }, task, tasks, x, weights, y, rows, inputs, panels) => {
    const step = PANEL * weightBytes;
    const sums = range(TILE_ROWS).map(() => [vector(), vector()]);
    const lines = range(TILE_ROWS).map(integer);
    const [columns, entry] = [[vector(), vector()], vector()];
    const [start, end, out, last] = range(4).map(integer);
    const columnsAt = (at: Code, half: number): Code =>
      weightBytes === 4 ? f32x4.load(at, 16 * half) : f32x4.shiftLeft(f32x4.load(at, 2 * half), 16);
    const firstOf = (share: Code): Code => i32.div(i32.mul(share, panels), tasks);

    const tile = (panel: Code, row: Code): Code => [
      sums.flat().map((sum) => sum.set(f32x4.of(0))),
      lines.map((line, i) => line.set(i32.add(x, i32.mul(i32.add(row, i), inputs, 4)))),
      loop(start, end, step, (at) => [
        columns.map((four, half) => four.set(columnsAt(at, half))),
        lines.map((line, i) => [
          entry.set(f32x4.loadOne(line)),
          sums[i].map((sum, half) => sum.set(f32x4.add(sum, f32x4.mul(entry, columns[half])))),
          line.set(i32.add(line, 4)),
        ]),
      ]),
      sums.map((halves, i) => [
        out.set(i32.add(y, i32.mul(i32.add(i32.mul(i32.add(row, i), panels), panel), 4 * PANEL))),
        halves.map((sum, half) => f32x4.store(out, sum, 16 * half)),
      ]),
    ];
    return [
      last.set(firstOf(i32.add(task, 1))),
      loop(firstOf(task), last, 1, (panel) => [
        start.set(i32.add(weights, i32.mul(panel, inputs, step))),
        end.set(i32.add(start, i32.mul(inputs, step))),
        loop(0, rows, TILE_ROWS, (row) => tile(panel, row)),
      ]),
    ];
  };

/** Beyond this, a power counts as no larger or smaller, which keeps its products clear of the slow subnormal floats. */
const WIDEST_EXPONENT = 60;

/** eˣ = 2ⁿ eʳ, where n is whole and r is small enough for seven terms of the series to give a float's precision. */
function exp({ vector }: Scope, x: Code): Code {
  const { add, sub, mul, min, max, of } = f32x4;
  // Adding this rounds to a whole number, and leaves the exponent of 2ⁿ in the lowest bits.
  const rounder = of(1.5 * 2 ** 23 + 127);
  // The upper bits of ln 2, whose product with n is exact.
  const coarse = 355 / 512;
  const [r, rounded, n] = range(3).map(vector);
  return [
    r.set(min(max(x, of(-WIDEST_EXPONENT)), of(WIDEST_EXPONENT))),
    rounded.set(add(mul(r, of(Math.LOG2E)), rounder)),
    n.set(sub(rounded, rounder)),
    r.set(sub(r, mul(n, of(coarse)), mul(n, of(Math.LN2 - coarse)))),
    mul(
      [720, 120, 24, 6, 2, 1, 1].map((factorial) => of(1 / factorial)).reduce((sum, term) => add(mul(sum, r), term)),
      f32x4.shiftLeft(rounded, 23),
    ),
  ];
}

/** Leaves the result for all four lanes in each of them. */
const acrossLanes = (x: Variable, combine: (a: Code, b: Code) => Code): Code => [
  x.set(combine(x, f32x4.shuffle(x, [2, 3, 0, 1]))),
  x.set(combine(x, f32x4.shuffle(x, [1, 0, 3, 2]))),
];

/** The softmax of the floats from `start` to `end`, in place. It overwrites the four that follow them. */
function softmaxBetween(scope: Scope, start: Code, end: Code): Code {
  const [top, total, power] = range(3).map(scope.vector);
  const each = (body: (at: Code) => Code): Code => scope.loop(start, end, 16, body);
  return [
    top.set(f32x4.of(-Infinity)),
    f32x4.store(end, top),
    each((at) => top.set(f32x4.max(f32x4.load(at), top))),
    acrossLanes(top, f32x4.max),
    total.set(f32x4.of(0)),
    each((at) => [
      power.set(exp(scope, f32x4.sub(f32x4.load(at), top))),
      f32x4.store(at, power),
      total.set(f32x4.add(total, power)),
    ]),
    acrossLanes(total, f32x4.add),
    each((at) => f32x4.store(at, f32x4.div(f32x4.load(at), total))),
  ];
}

/**
 * One head of one row: its scores, their softmax and the mixed values, which replace its query. The queries come
 * scaled. A line of `table` is as in `contextTable`, and a task's `scores` have room for 4 floats more than a line.
 */
const attend: Routine = (scope, task, queries, cache, table, scores, lineBytes, heads, keyHeads, headBytes) => {
  const { integer, vector, loop } = scope;
  const [query, line, lengthBytes, weights, end, keyBytes, first, stored] = range(8).map(integer);
  const [dot, weight] = [vector(), vector()];
  const eachSlot = (body: (score: Code) => Code): Code =>
    loop(0, lengthBytes, 4, (place) => [
      stored.set(i32.add(first, i32.mul(i32.load(i32.add(line, place), 4), keyBytes, 2))),
      body(i32.add(weights, place)),
    ]);
  const eachFour = (body: (ofQuery: Code, ofStored: Code) => Code): Code =>
    loop(0, headBytes, 16, (i) => body(i32.add(query, i), f32x4.load(i32.add(stored, i))));
  return [
    query.set(i32.add(queries, i32.mul(task, headBytes))),
    line.set(i32.add(table, i32.mul(i32.div(task, heads), lineBytes))),
    lengthBytes.set(i32.mul(i32.load(line), 4)),
    weights.set(i32.add(scores, i32.mul(task, i32.add(lineBytes, 16)))),
    end.set(i32.add(weights, lengthBytes)),
    keyBytes.set(i32.mul(keyHeads, headBytes)),
    first.set(i32.add(cache, i32.mul(i32.div(i32.mul(i32.rem(task, heads), keyHeads), heads), headBytes))),
    eachSlot((score) => [
      dot.set(f32x4.of(0)),
      eachFour((at, key) => dot.set(f32x4.add(dot, f32x4.mul(f32x4.load(at), key)))),
      acrossLanes(dot, f32x4.add),
      f32x4.store(score, dot),
    ]),
    softmaxBetween(scope, weights, end),
    eachFour((at) => f32x4.store(at, f32x4.of(0))),
    first.set(i32.add(first, keyBytes)),
    eachSlot((score) => [
      weight.set(f32x4.loadOne(score)),
      eachFour((at, value) => f32x4.store(at, f32x4.add(f32x4.load(at), f32x4.mul(weight, value)))),
    ]),
  ];
};

/** SwiGLU of one row of `x`. A row of `y` takes `strideBytes`, which is `widthBytes` rounded up to whole vectors. */
const gate: Routine = (scope, row, x, y, widthBytes, strideBytes) => {
  const [from, value] = [scope.integer(), scope.vector()];
  return scope.loop(0, widthBytes, 16, (i) => [
    from.set(i32.add(x, i32.mul(row, widthBytes, 2), i)),
    value.set(f32x4.load(from)),
    f32x4.store(
      i32.add(y, i32.mul(row, strideBytes), i),
      f32x4.div(
        f32x4.mul(value, f32x4.load(i32.add(from, widthBytes))),
        f32x4.add(f32x4.of(1), exp(scope, f32x4.sub(f32x4.of(0), value))),
      ),
    ),
  ]);
};

export const ROUTINES = { product16: product(2), product32: product(4), attend, gate };
