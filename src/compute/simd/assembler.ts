// The WebAssembly instructions that the kernels use, as functions from their operands' code to their own.
// The numbers are those of the binary format: https://webassembly.github.io/spec/core/binary/

/** Bytes, nested as the expression is. */
export type Code = readonly (number | Code)[];
/** A number stands for an integer constant. */
type Operand = Code | number;
/** As code, it is the variable's value. */
export type Variable = Code & { set(value: Operand): Code };

const bytesOf = (code: Code): number[] => code.flatMap((part) => (typeof part === 'number' ? part : bytesOf(part)));
const unsigned = (value: number): Code => (value < 128 ? [value] : [(value & 127) | 128, unsigned(value >>> 7)]);
const signed = (value: number): Code =>
  value >= -64 && value < 64 ? [value & 127] : [(value & 127) | 128, signed(value >> 7)];
const list = (items: Code): Code => [unsigned(items.length), items];
const sized = (code: Code): Code => list(bytesOf(code));
const text = (name: string): Code => list([...new TextEncoder().encode(name)]);
const codeOf = (operand: Operand): Code => (typeof operand === 'number' ? [0x41, signed(operand)] : operand);
const simd = (opcode: number): Code => [0xfd, unsigned(opcode)];

const instruction =
  (opcode: Code) =>
  (...operands: Operand[]): Code => [operands.map(codeOf), opcode];
/** Of any number of operands, from the left. */
const folded =
  (opcode: Code) =>
  (first: Operand, ...rest: Operand[]): Code => [codeOf(first), rest.map((operand) => [codeOf(operand), opcode])];
const load =
  (opcode: Code) =>
  (address: Code, offset = 0): Code => [address, opcode, 0, unsigned(offset)];

export const i32 = {
  add: folded([0x6a]),
  mul: folded([0x6c]),
  div: instruction([0x6e]),
  rem: instruction([0x70]),
  load: load([0x28]),
};

/** Four floats. */
export const f32x4 = {
  of: (value: number): Code => [simd(12), ...new Uint8Array(new Float32Array(4).fill(value).buffer)],
  load: load(simd(0)),
  /** Every lane holds the float at this address. */
  loadOne: load(simd(9)),
  store: (address: Code, value: Code, offset = 0): Code => [address, value, simd(11), 0, unsigned(offset)],
  add: folded(simd(228)),
  sub: folded(simd(229)),
  mul: folded(simd(230)),
  div: instruction(simd(231)),
  /** These two give NaN only if their first operand is. */
  min: instruction(simd(234)),
  max: instruction(simd(235)),
  shiftLeft: instruction(simd(171)),
  shuffle: (x: Variable, lanes: number[]): Code => [
    x,
    x,
    simd(13),
    lanes.map((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte)),
  ],
};

const [I32, V128, END] = [0x7f, 0x7b, 0x0b];

/** A function's variables. Each call declares another. */
export interface Scope {
  integer(): Variable;
  vector(): Variable;
  /** Runs `body` at least once, with an index that rises from `start` and stays below `end`. */
  loop(start: Operand, end: Operand, step: Operand, body: (index: Variable) => Code): Code;
}

/** A function of integers, which gives its results by storing them. */
export type Routine = (scope: Scope, ...parameters: Variable[]) => Code;

const parametersOf = (routine: Routine): number[] => new Array<number>(routine.length - 1).fill(I32);

function bodyOf(routine: Routine): Code {
  const types: number[] = [];
  const declare = (type: number): Variable => {
    const index = unsigned(types.push(type) - 1);
    return Object.assign([0x20, index], { set: instruction([0x21, index]) });
  };
  const parameters = parametersOf(routine).map(declare);
  const scope: Scope = {
    integer: () => declare(I32),
    vector: () => declare(V128),
    loop(start, end, step, body) {
      const index = declare(I32);
      const [begin, below, repeatIf] = [[0x03, 0x40], instruction([0x49]), instruction([0x0d, 0])];
      return [index.set(start), begin, body(index), index.set(i32.add(index, step)), repeatIf(below(index, end)), END];
    },
  };
  const code = routine(scope, ...parameters);
  return sized([list(types.slice(parameters.length).map((type) => [1, type])), code, END]);
}

export const PAGE_BYTES = 2 ** 16;
export const MOST_PAGES = 2 ** 16;

/** A module that exports `routines` under their places in the list, and imports its memory as `env.memory`. */
export function assemble(routines: Routine[], shared: boolean): Uint8Array<ArrayBuffer> {
  const section = (id: number, entries: Code[]): Code => [id, sized(list(entries))];
  const each = (entry: (routine: Routine, index: number) => Code): Code[] => routines.map(entry);
  const signatures = each((routine) => [0x60, list(parametersOf(routine)), list([])]);
  const imports = [[text('env'), text('memory'), 2, shared ? 3 : 1, 0, unsigned(MOST_PAGES)]];
  const functions = each((_, index) => unsigned(index));
  const exports = each((_, index) => [text(String(index)), 0, unsigned(index)]);
  return Uint8Array.from(
    bytesOf([
      [0, ...new TextEncoder().encode('asm'), 1, 0, 0, 0],
      section(1, signatures),
      section(2, imports),
      section(3, functions),
      section(7, exports),
      section(10, each(bodyOf)),
    ]),
  );
}
