import fc from "fast-check";
import { expect, test } from "vitest";
import { constant, createMemory, ModuleBuilder } from "../../src/wasm/index.ts";

/** Each operation on a `Value`, and what it means for plain numbers. */
const BINARY = {
  plus: (a, b) => (a + b) | 0,
  minus: (a, b) => (a - b) | 0,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  equals: (a, b) => Number(a === b),
  isBelow: (a, b) => Number(a >>> 0 < b >>> 0),
};
const UNARY = {
  shiftLeft: (a, count) => a << count,
  shiftRight: (a, count) => (a >>> count) | 0,
  isZero: (a) => Number(a === 0),
  isNotZero: (a) => Number(a !== 0),
  signed: (a) => (a << 24) >> 24,
};
const INPUT_BITS = [1, 0xff, 0xffff, -1];

const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 6, depthSize: "large" },
    fc.record({ input: fc.nat(3) }),
    fc.record({ number: fc.constantFrom(0, 1, 0x28, 0x80, 0xff, 0xff00, 0xffff, -1, -0x29) }),
    fc.record({ binary: fc.constantFrom(...Object.keys(BINARY)), a: tie("tree"), b: tie("tree") }),
    fc.record({ binary: fc.constantFrom("and", "or"), a: tie("tree"), b: tie("tree") }),
    fc.record({
      unary: fc.constantFrom(...Object.keys(UNARY)),
      a: tie("tree"),
      count: fc.constantFrom(1, 6, 8, 12, 24),
    }),
  ),
}));

function meaning(node, inputs) {
  if (node.binary) return BINARY[node.binary](meaning(node.a, inputs), meaning(node.b, inputs));
  if (node.unary) return UNARY[node.unary](meaning(node.a, inputs), node.count);
  return node.number ?? inputs[node.input];
}

function expression(node, inputs) {
  if (node.binary) return expression(node.a, inputs)[node.binary](expression(node.b, inputs));
  if (node.unary) return expression(node.a, inputs)[node.unary](node.count);
  return "number" in node ? constant(node.number) : inputs[node.input];
}

test("folding constants and dropping bits never changes what an expression computes", () => {
  const memory = createMemory(1);
  const property = fc.property(tree, fc.array(fc.integer(), { minLength: 4, maxLength: 4 }), (node, numbers) => {
    const module = new ModuleBuilder();
    module.define("run", { parameters: 4, returns: true }, (code) => {
      const parameters = INPUT_BITS.map((bits, index) => code.parameter(index, bits));
      code.return(expression(node, parameters));
    });
    const { run } = new WebAssembly.Instance(new WebAssembly.Module(module.encode()), { env: { memory } }).exports;
    const inputs = numbers.map((number, index) => number & INPUT_BITS[index]);
    expect(run(...inputs)).toBe(meaning(node, inputs));
  });
  fc.assert(property, { seed: 1982, numRuns: 2000 });
});
