import { type Code, constant, type Label, load8, ModuleBuilder, type Value } from "../../wasm/index.ts";
import { type Bus, type HostCalls, isPaged } from "../bus.ts";
import type { Clock } from "../generator/clock.ts";
import { type Backend, Cpu, type PageName } from "../generator/cpu.ts";
import { entryAt, slowsRefresh } from "../generator/dispatcher.ts";
import { emitMarkedWrite } from "../generator/journal.ts";
import { RegisterFile, type SavedRegisters } from "../generator/registers.ts";
import { importHost, LIMIT, NO_HOST, TSTATE } from "../generator/routines.ts";
import { BYTES, CELL, ENTRY, HAND_BACK, MARKS, type RegisterName, WRITE_MARKS } from "../layout.ts";
import { instructionsOn } from "../table/pages.ts";
import { type Node, WRONG_GUESS } from "./region.ts";
import type { Structure } from "./structure.ts";

/** The registers that live in locals, if the region uses them. */
const PINNED: readonly RegisterName[] = ["a", "f", "bc", "de", "hl", "sp", "pc", "fetches"];
const PC = RegisterFile.bit("pc");
const Q = RegisterFile.bit("q");
/** At a join, the time is checked once this share of the margin has gone. */
const EARLY_CHECK = 0.7;
const ENTRIES_IN_SLOT = 1 << ENTRY.slotShift;

/** A node that is being emitted. */
interface Position {
  readonly node: Node;
  /** The most T-states that can have passed since the time was last checked. */
  readonly unchecked: number;
  /** If it may be handed back, the state from before it. */
  readonly before: { readonly registers: SavedRegisters; readonly tstate: Value } | undefined;
}

/** Where a path can end. It has flushed its registers. */
interface Exits {
  /** Goes on at the entry for PC, here or in another translation, if there is one and time remains. */
  readonly dispatch: Label;
  /** Has the dispatcher test everything again. */
  readonly recheck: Label;
  readonly handBack: Label;
}

/**
 * Emits one region as one function. Where an instruction has a single way in, it is emitted right where that way
 * ends, so register values, flags and summed T-states carry on into it; they are stored only at joins and exits.
 */
class RegionEmitter implements Backend {
  readonly quietRefresh: boolean = true;
  private readonly cpu: Cpu;
  /** The loops that enclose the code being emitted. */
  private readonly loops: Map<Node, Label> = new Map();
  private readonly joins: Map<Node, { label: Label; unchecked: number }> = new Map();
  private exits!: Exits;
  private position!: Position;

  constructor(
    private readonly code: Code,
    readonly bus: Bus,
    readonly host: HostCalls,
    private readonly structure: Structure,
    private readonly margin: number,
  ) {
    this.cpu = new Cpu(code, this);
  }

  emit(): void {
    const { code, cpu } = this;
    const entry = code.parameter(0);
    let [uses, changes] = [0, 0];
    for (const { site } of this.structure.shapes.keys()) {
      uses |= site.uses;
      changes |= site.changes;
    }
    const among = (bits: number): RegisterName[] => PINNED.filter((name) => bits & RegisterFile.bit(name));
    cpu.registers.pin(among(uses));
    cpu.clock.moveTo(TSTATE);
    code.block((end) => {
      code.block((handBack) => {
        code.block((recheck) => this.emitDispatchLoop(entry, end, recheck, handBack));
        code.set(entry, 0);
        code.branch(end);
      });
      code.set(entry, HAND_BACK);
    });
    cpu.registers.unpin(among(changes));
    code.store32(CELL.tstate, 0, cpu.clock.counter);
    code.return(entry);
  }

  locateCode(address: Value): Value {
    const { site } = this.position.node;
    return address.plus(site.location - site.address);
  }

  codeByte(location: Value): Value {
    const { guess, bytes, location: first } = this.position.node.site;
    const known = guess?.location === location.number ? guess.byte : bytes[location.number - first];
    return known === undefined ? load8(BYTES, location) : constant(known);
  }

  get handBackIf(): Backend["handBackIf"] {
    return this.position.before && this.handBack;
  }

  store({ code, clock }: Cpu, location: Value, data: Value): void {
    code.if(
      load8(MARKS, location).and(WRITE_MARKS),
      () => emitMarkedWrite(code, location, data, clock.now),
      () => code.store8(BYTES, location, data),
    );
  }

  input(clock: Clock, port: Value): Value {
    return this.bus.input(clock, port, this.host);
  }

  output(clock: Clock, port: Value, data: Value): void {
    this.bus.output(clock, port, data, this.host);
  }

  dispatch(cpu: Cpu, page: PageName, opcode: Value): void {
    cpu.execute(instructionsOn(page)[opcode.number]!);
  }

  finish(cpu: Cpu): void {
    const { position, exits } = this;
    const { node } = position;
    const { transfer, writes, port } = cpu.effects;
    const pc = cpu.hold(cpu.pc);
    const expected = transfer === "return" ? node.returnTo : pc.isConstant ? pc.number : undefined;
    const next = expected === undefined ? undefined : node.next.get(expected);
    const changesI = (node.site.changes & RegisterFile.bit("i")) !== 0;
    const exit = port || changesI ? exits.recheck : exits.dispatch;
    if (!next || changesI || (pc.isConstant && pc.number !== expected)) {
      this.leave(exit);
      return;
    }

    let unchecked = position.unchecked + node.site.longest;
    let mustLeave = pc.differsFrom(next.site.address).or(this.isPagedOut(node, next, port));
    // A write may have hit translated or watched bytes, and a port may have called the host: both lower the limit.
    if ((port || (writes && !position.before)) && !this.isBackward(node, next)) {
      mustLeave = mustLeave.or(this.deadline.isAtLeast(LIMIT));
      unchecked = 0;
    }
    cpu.branch(mustLeave, () => this.leave(exit), true);
    this.goTo(node, next, unchecked);
    this.position = position;
  }

  /** Unless this is before the limit, the region must be left. */
  private get deadline(): Value {
    return this.cpu.clock.now.plus(this.margin);
  }

  private emitDispatchLoop(entry: Value, end: Label, recheck: Label, handBack: Label): void {
    const { code, cpu } = this;
    const { root, entries } = this.structure;
    const first = code.local();
    code.set(first, entry.and(-ENTRIES_IN_SLOT));
    code.loop((again) => {
      code.block((dispatch) => {
        this.exits = { dispatch, recheck, handBack };
        this.emitJoins(root.joins, 0, () => {
          code.branchBy(entry.xor(first), [...entries.map((node) => this.joins.get(node)!.label), end]);
        });
      });
      code.branchIf(this.deadline.isAtLeast(LIMIT), recheck);
      code.set(entry, entryAt(this.bus, cpu.pc.value));
      code.branch(again);
    });
  }

  private readonly handBack = (condition: Value): void => {
    const { cpu } = this;
    const { node, before } = this.position;
    const undo = (): void => {
      cpu.registers.restore({ values: before!.registers.values.slice(), changed: before!.registers.changed });
      cpu.clock.moveTo(before!.tstate);
      // The interpreter replaces Q at once.
      this.leave(this.exits.handBack, node.site.readsQ ? 0 : Q);
    };
    cpu.branch(condition, undo, true);
  };

  private isBackward(from: Node, to: Node): boolean {
    const { shapes } = this.structure;
    return shapes.get(to)!.rank <= shapes.get(from)!.rank;
  }

  /** Whether paging has undone what the next node's translation assumes. */
  private isPagedOut(from: Node, { site }: Node, afterPort: boolean = false): Value {
    const { bus } = this;
    const staysInPage = site.location - site.address === from.site.location - from.site.address;
    if (!isPaged(bus) || (staysInPage && (from.site.address ^ site.address) < bus.pageSize && !afterPort)) {
      return constant(0);
    }
    const hasMoved = bus.locate(constant(site.address)).differsFrom(site.location);
    return afterPort ? hasMoved.or(slowsRefresh(bus, this.cpu.register("i").value)) : hasMoved;
  }

  /** The time is checked where the registers must be flushed anyway, since an exit there takes little code. */
  private goTo(from: Node, to: Node, unchecked: number): void {
    const { code, margin } = this;
    const join = this.joins.get(to);
    if (this.isBackward(from, to)) {
      const loop = this.loops.get(to);
      if (loop) {
        this.flushFor(to);
        code.branchIf(this.deadline.isBelow(LIMIT), loop);
        this.leaveBefore(to);
      } else this.leave(this.exits.dispatch);
      return;
    }
    const checks = unchecked > (join ? margin * EARLY_CHECK : margin);
    if (join || checks) this.flushFor(to);
    if (checks) this.cpu.branch(this.deadline.isAtLeast(LIMIT), () => this.leaveBefore(to), true);
    if (!join) {
      this.emitNode(to, checks ? 0 : unchecked);
      return;
    }
    join.unchecked = Math.max(join.unchecked, checks ? 0 : unchecked);
    code.branch(join.label);
  }

  /** PC is known at every node. Q is replaced before it is seen, but by SCF, CCF or what a wrong guess hands back. */
  private flushFor({ site }: Node): void {
    this.cpu.flush(PC | (site.readsQ || site.guess ? 0 : Q));
  }

  /** For when time has run out, after `flushFor`. */
  private leaveBefore({ site }: Node): void {
    const { cpu } = this;
    cpu.pc.set(site.address);
    cpu.register("q").set(cpu.effects.flags ? cpu.f : 0);
    this.leave(this.exits.recheck);
  }

  private leave(exit: Label, dead: number = 0): void {
    this.cpu.flush(dead);
    this.code.branch(exit);
  }

  private emitNode(node: Node, unchecked: number): void {
    const { isLoop, joins } = this.structure.shapes.get(node)!;
    if (!isLoop && joins.length === 0) {
      this.emitInstruction(node, unchecked);
      return;
    }
    const emitBody = (): void => this.emitJoins(joins, 0, () => this.emitInstruction(node, unchecked));
    if (!isLoop) {
      emitBody();
      return;
    }
    this.flushFor(node);
    this.code.loop((start) => {
      this.loops.set(node, start);
      emitBody();
      this.loops.delete(node);
    });
  }

  /** Emits `first` inside a block for each join, and each join after its block. */
  private emitJoins(joins: readonly Node[], from: number, first: () => void): void {
    const last = joins[from];
    if (!last) {
      first();
      return;
    }
    this.code.block((label) => {
      this.joins.set(last, { label, unchecked: 0 });
      this.emitJoins(joins, from + 1, first);
    });
    this.emitNode(last, this.joins.get(last)!.unchecked);
  }

  private emitInstruction(node: Node, unchecked: number): void {
    const { cpu, code } = this;
    const { address, guess, isPlain } = node.site;
    cpu.pc.set(address);
    code.release(cpu.registers.temporaries);
    if (guess) {
      const other = node.next.get(WRONG_GUESS);
      const isWrong = load8(BYTES, guess.location).differsFrom(guess.byte);
      cpu.branch(isWrong, () => (other ? this.emitNode(other, unchecked) : this.leave(this.exits.handBack)), !other);
    }
    const before = isPlain
      ? { registers: cpu.registers.save(), tstate: cpu.hold(cpu.clock.counter).plus(cpu.clock.pending) }
      : undefined;
    this.position = { node, unchecked, before };
    this.dispatch(cpu, "main", cpu.fetchOpcode());
  }
}

/**
 * A module whose function `region` is a translation, as the dispatcher calls them. It is entered with more than
 * `margin` T-states to go, and checks the time often enough never to start an instruction at or past the limit.
 */
export function emitRegion(bus: Bus, structure: Structure, margin: number): Uint8Array<ArrayBuffer> {
  const module = new ModuleBuilder();
  // Each import costs V8 an adapter, which takes longer to compile than most regions take to check.
  const usesPorts = [...structure.shapes.keys()].some(({ site }) => site.paths.some((path) => path.port));
  const host = bus.record || usesPorts ? importHost(module) : NO_HOST;
  module.define("region", { parameters: 1, returns: true }, (code) => {
    new RegionEmitter(code, bus, host, structure, margin).emit();
  });
  return module.encode();
}
