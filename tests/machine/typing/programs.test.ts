import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { booted, press, runUntil, tap, topLine, type } from "./helpers.ts";

const KEYS = "aabbbzaP  11";
const SLOW = "for j=1 to 60: next j";

/** Each prints the keys that it takes. */
const BASIC_READERS = {
  "a tight INKEY$ loop": "10 print inkey$;: go to 10",
  "INKEY$ between slow steps": `10 print inkey$;: ${SLOW}: go to 10`,
  "two INKEY$s between slow steps": `10 print inkey$;: ${SLOW}: print inkey$;: ${SLOW}: go to 10`,
  "a test and then a read": `10 if inkey$="" then go to 10\n20 print inkey$;: ${SLOW}: go to 10`,
  "a wait for release in the loop": `10 if inkey$<>"" then go to 10\n20 ${SLOW}: print inkey$;: go to 10`,
  "a wait for release after the work": `10 let k$=inkey$: if k$="" then go to 10\n20 print k$;: ${SLOW}\n30 if inkey$=k$ then go to 30\n40 go to 10`,
  "a look for changes": '5 let o$=""\n10 let k$=inkey$: if k$<>o$ then print k$;\n20 let o$=k$: go to 10',
  "a test for each key between slow steps": `10 for i=1 to 1: if inkey$="a" then print "a";\n20 ${SLOW}: if inkey$="b" then print "b";\n30 if inkey$="z" then print "z";\n40 ${SLOW}: if inkey$="P" then print "P";\n50 if inkey$=" " then print " ";\n60 if inkey$="1" then print "1";\n70 go to 10`,
  "PAUSE 0 and INKEY$": `10 pause 0: print inkey$;: ${SLOW}: go to 10`,
  "INKEY$ with BEEPs, which stop the ROM's scans": "10 print inkey$;: beep .2,0: go to 10",
  "PEEK of LAST_K": `10 poke 23560,0\n20 if not peek 23560 then go to 20\n30 print chr$ peek 23560;: ${SLOW}: go to 10`,
};

async function running(program, model = "48") {
  const machine = await booted(model);
  type(machine, `${program}\nrun\n`);
  return machine;
}

describe.each(Object.entries(BASIC_READERS))("a program with %s", (_, program) => {
  it.each(["48", "128", "ts2068"])("takes each typed key once on the %s", async (model) => {
    const machine = await running(program, model);
    type(machine, KEYS);
    machine.runFrames(150);
    expect(topLine(machine)).toBe(KEYS);
  });

  it("takes each of a fast person's keys once", async () => {
    const machine = await running(program);
    tap(machine, KEYS);
    machine.runFrames(150);
    expect(topLine(machine)).toBe(KEYS);
  });
});

it.each(["16", "plus2", "plus2a", "tc2048"])(
  "INKEY$ between slow steps takes each key once on the %s",
  async (model) => {
    const machine = await running(BASIC_READERS["INKEY$ between slow steps"], model);
    type(machine, KEYS);
    expect(topLine(machine)).toBe(KEYS);
  },
);

it("no rhythm of taps loses or doubles a key", async () => {
  const machine = await running(BASIC_READERS["a wait for release after the work"]);
  const start = machine.capture();
  const taps = fc.array(fc.tuple(fc.constantFrom("a", "b"), fc.nat(8), fc.nat(40)), { minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(taps, (rhythm) => {
      machine.restore(start);
      for (const [text, hold, gap] of rhythm) {
        machine.apply({ kind: "key-down", id: text, key: { text } });
        machine.runFrames(hold);
        machine.apply({ kind: "key-up", id: text });
        machine.runFrames(gap);
      }
      runUntil(machine, () => machine.typist.settled);
      expect(topLine(machine)).toBe(rhythm.map(([text]) => text).join(""));
    }),
    { seed: 1982, numRuns: 60 },
  );
});

it("BASIC's IN sees a key once", async () => {
  const machine = await running(
    `10 if in 65022=190 then print "a";\n20 ${SLOW}: if in 32766=175 then print "b";\n30 go to 10`,
  );
  type(machine, "abbaa");
  expect(topLine(machine)).toBe("abbaa");
});

it("a script's keys outwait a short PAUSE, and a person's cut it short", async () => {
  const program = "10 pause 200: input a: print a";
  const scripted = await running(program);
  type(scripted, "123\n");
  expect(topLine(scripted)).toBe("123");

  const live = await booted();
  type(live, `10 pause 0: pause 200: print "cut"\nrun\n `);
  tap(live, " ", 2, 10);
  expect(topLine(live)).toBe("cut");
});

it.each(["48", "128", "ts2068"])(
  "SPACE, even if it is held, starts the %s's SAVE and does not break it",
  async (model) => {
    const machine = await running('10 save "x" code 0,1', model);
    tap(machine, " ", 30);
    machine.runFrames(100);
    expect(machine.screen.text()).toContain("0 OK, 10:1");
  },
);

it("one key answers one scroll?", async () => {
  const machine = await running("10 for i=1 to 100: print i: next i");
  type(machine, "y");
  machine.runFrames(200);
  expect(machine.screen.lines()[21].trim()).toBe("44");
});

it.each(["48", "128", "plus2a", "ts2068"])("BREAK stops a %s that reads no key, and types nothing", async (model) => {
  const machine = await running("10 go to 10", model);
  press(machine, "CAPS+SPACE");
  machine.runFrames(60);
  expect(machine.screen.text()).toContain("L BREAK into program");
});

it("a person's keys that nothing wants are forgotten after a few seconds", async () => {
  const machine = await running("10 for i=1 to 3000: next i: input a$: print len a$");
  tap(machine, "junk");
  type(machine, "\n");
  expect(topLine(machine)).toBe("0");
});

const BUFFER = 0x9000;
/** LD (DE),A; INC DE; then about 25 frames of counting. */
const STORE_AND_DAWDLE = [0x12, 0x13, 0x01, 0x00, 0x00, 0x0b, 0x78, 0xb1, 0x20, 0xfb];
const JUMP_TO_LOOP = [0xc3, 0x03, 0x80];

/** Each is the body of a loop at 8003, which leaves a key in A. */
const CODE_READERS = {
  // XOR A; LD (LAST_K),A; wait: LD A,(LAST_K); OR A; JR Z,wait
  "clears LAST_K and waits for it": [
    [0xaf, 0x32, 0x08, 0x5c, 0x3a, 0x08, 0x5c, 0xb7, 0x28, 0xfa],
    [97, 97, 115, 97],
  ],
  // RES 5,(IY+1); wait: HALT; BIT 5,(IY+1); JR Z,wait; LD A,(LAST_K)
  "waits for the new-key flag": [
    [0xfd, 0xcb, 0x01, 0xae, 0x76, 0xfd, 0xcb, 0x01, 0x6e, 0x28, 0xf9, 0x3a, 0x08, 0x5c],
    [97, 97, 115, 97],
  ],
  // LD B,10; HALT; DJNZ; LD HL,LAST_K; LD A,(HL); LD (HL),0; OR A; JR Z,top
  "looks at LAST_K now and then": [
    [0x06, 0x0a, 0x76, 0x10, 0xfd, 0x21, 0x08, 0x5c, 0x7e, 0x36, 0x00, 0xb7, 0x28, 0xf2],
    [97, 97, 115, 97],
  ],
  // DI; RES 5,(IY+1); wait: PUSH DE; CALL KEYBOARD; POP DE; BIT 5,(IY+1); JR Z,wait; LD A,(LAST_K)
  "calls the ROM's keyboard routine": [
    [0xf3, 0xfd, 0xcb, 0x01, 0xae, 0xd5, 0xcd, 0xbf, 0x02, 0xd1, 0xfd, 0xcb, 0x01, 0x6e, 0x28, 0xf5, 0x3a, 0x08, 0x5c],
    [97, 97, 115, 97],
  ],
  // DI; wait: LD A,FD; IN A,(FE); CPL; AND 1F; JR Z,wait
  "reads a port with interrupts off": [
    [0xf3, 0x3e, 0xfd, 0xdb, 0xfe, 0x2f, 0xe6, 0x1f, 0x28, 0xf7],
    [1, 1, 2, 1],
  ],
  // LD B,20; HALT; DJNZ; LD A,FD; IN A,(FE); CPL; AND 1F; JR Z,top
  "reads a port now and then": [
    [0x06, 0x14, 0x76, 0x10, 0xfd, 0x3e, 0xfd, 0xdb, 0xfe, 0x2f, 0xe6, 0x1f, 0x28, 0xf2],
    [1, 1, 2, 1],
  ],
  // wait: PUSH DE; CALL KEY-SCAN; LD A,E; POP DE; CP FF; JR Z,wait. The ROM numbers A 26 and S 1E.
  "calls the ROM's scan": [
    [0xd5, 0xcd, 0x8e, 0x02, 0x7b, 0xd1, 0xfe, 0xff, 0x28, 0xf6],
    [0x26, 0x26, 0x1e, 0x26],
  ],
};

async function runningCode(body) {
  const machine = await booted();
  machine.poke(0x8000, Uint8Array.from([0x11, 0x00, 0x90, ...body, ...STORE_AND_DAWDLE, ...JUMP_TO_LOOP]));
  type(machine, "poke 23560,0: randomize usr 32768\n");
  return machine;
}

it.each(Object.entries(CODE_READERS))("machine code that %s takes each key once", async (_, [body, expected]) => {
  const machine = await runningCode(body);
  type(machine, "aasa");
  machine.runFrames(150);
  expect([...machine.board.read(BUFFER, 6)]).toEqual([...expected, 0, 0]);
});

describe("held keys", () => {
  const down = (machine, text) => machine.apply({ kind: "key-down", id: text, key: { text } });

  it("reach a machine-code game at once and together, and stay until they are let go", async () => {
    const machine = await runningCode(CODE_READERS["reads a port with interrupts off"][0]);
    down(machine, "a");
    down(machine, "s");
    expect(machine.typist.keys).toEqual(["a", "s"]);
    machine.runFrames(400);
    machine.apply({ kind: "key-up", id: "a" });
    expect(machine.typist.keys).toEqual(["s"]);
    expect([...machine.board.read(BUFFER, 10)]).toEqual(Array(10).fill(3));
    machine.apply({ kind: "key-up" });
    expect(machine.typist.keys).toEqual([]);
  });

  it("reach an INKEY$ game by the next frame, where the newer key takes over", async () => {
    const machine = await running("10 print inkey$;: go to 10");
    down(machine, "a");
    machine.runFrames(1);
    expect(machine.typist.keys).toEqual(["a"]);
    machine.runFrames(5);
    down(machine, "b");
    machine.runFrames(6);
    expect(topLine(machine)).toMatch(/^a{5,}b{5,}$/);
  });

  it("do not repeat a spelt letter", async () => {
    const machine = await booted();
    type(machine, 'print "');
    tap(machine, 'x"\n', 80);
    expect(topLine(machine)).toBe("x");
  });
});
