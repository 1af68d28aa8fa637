import { type Code, constant, type Label, load8, load32, ModuleBuilder, type Value } from "../../wasm/index.ts";
import type { Bus, HostCalls } from "../bus.ts";
import type { Clock } from "../generator/clock.ts";
import { type Backend, Cpu } from "../generator/cpu.ts";
import { emitMarkedWrite } from "../generator/journal.ts";
import { RegisterFile } from "../generator/registers.ts";
import { importHost, LIMIT, NO_HOST, TSTATE } from "../generator/routines.ts";
import { BYTES, CELL, type RegisterName } from "../layout.ts";
import type { PageName } from "../table/instruction.ts";
import { PAGES } from "../table/pages.ts";
import { type Node, WRONG_GUESS } from "./region.ts";
import { type Shape, structure } from "./structure.ts";

/** The registers that live in locals, if the region uses them. */
const PINNED: readonly RegisterName[] = ["a", "f", "bc", "de", "hl", "sp", "fetches"];

/** A node that is being emitted, and the most T-states that can have passed since the time was last checked. */
interface Position {
  readonly node: Node;
  readonly unchecked: number;
}

/**
 * Emits one region as one function. Where an instruction has a single way in, it is emitted right where that way
 * ends, so register values, flags and summed T-states carry on into it; they are stored only at joins and exits.
 */
class RegionEmitter implements Backend {
  readonly quietRefresh: boolean = true;
  private readonly cpu: Cpu;
  private readonly shapes: ReadonlyMap<Node, Shape>;
  private readonly loops: Map<Node, Label> = new Map();
  private readonly joins: Map<Node, { label: Label; unchecked: number }> = new Map();
  private exit: Label = { depth: 0 };
  private position: Position;

  constructor(
    private readonly code: Code,
    readonly bus: Bus,
    readonly host: HostCalls,
    private readonly nodes: readonly Node[],
    private readonly margin: number,
  ) {
    this.cpu = new Cpu(code, this);
    this.position = { node: nodes[0]!, unchecked: 0 };
    this.shapes = structure(nodes[0]!);
  }

  emit(): void {
    const { code, cpu, nodes } = this;
    const entry = nodes[0]!;
    const among = (bits: number): RegisterName[] => PINNED.filter((name) => bits & RegisterFile.bit(name));
    // One bank can be paged in at two addresses.
    if (this.isPaged) code.if(load32(CELL.pc).differsFrom(entry.site.address), () => code.return(1));
    cpu.registers.pin(among(nodes.reduce((bits, { site }) => bits | site.uses, 0)));
    cpu.clock.moveTo(TSTATE);
    code.block((exit) => {
      this.exit = exit;
      this.emitNode(entry, 0);
    });
    cpu.registers.unpin(among(nodes.reduce((bits, { site }) => bits | site.changes, 0)));
    code.store32(CELL.tstate, 0, cpu.clock.counter);
    code.return(0);
  }

  locateCode(address: Value): Value {
    const { site } = this.position.node;
    return address.plus(site.location - site.address);
  }

  codeByte(location: Value): Value {
    const { guess, reliesOn } = this.position.node.site;
    const known = guess?.location === location.number ? guess : reliesOn.get(location.number);
    return known ? constant(known.byte) : load8(BYTES, location);
  }

  markedWrite(clock: Clock, location: Value, data: Value): void {
    emitMarkedWrite(this.code, location, data, clock.now);
  }

  input(clock: Clock, port: Value): Value {
    return this.bus.input(clock, port, this.host);
  }

  output(clock: Clock, port: Value, data: Value): void {
    this.bus.output(clock, port, data, this.host);
  }

  dispatch(cpu: Cpu, page: PageName, opcode: Value): void {
    cpu.execute(PAGES[page][opcode.number]!);
  }

  finish(cpu: Cpu): void {
    const { position } = this;
    const { node } = position;
    const { transfer, writes, port, leavesRun } = cpu.effects;
    const pc = cpu.hold(cpu.pc);
    const expected = transfer === "return" ? node.returnTo : pc.isConstant ? pc.number : undefined;
    const next = expected === undefined || leavesRun ? undefined : node.next.get(expected);
    if (!next || node.site.changes & RegisterFile.bit("i") || (pc.isConstant && pc.number !== expected)) {
      this.leave();
      return;
    }

    let unchecked = position.unchecked + Math.max(...node.site.paths.map((path) => path.longest));
    let mustLeave = pc.differsFrom(next.site.address).or(this.isPagedOut(node, next, port));
    // A write may have hit translated or watched bytes, and a port may have called the host: both lower the limit.
    if (writes || port || unchecked > this.margin || this.isBackward(node, next)) {
      mustLeave = mustLeave.or(cpu.clock.now.plus(this.margin).isAtLeast(LIMIT));
      unchecked = 0;
    }
    cpu.branch(mustLeave, () => this.leave(), true);
    this.goTo(node, next, unchecked);
    this.position = position;
  }

  private get isPaged(): boolean {
    return this.bus.pageSize <= 0xffff;
  }

  private isBackward(from: Node, to: Node): boolean {
    return this.shapes.get(to)!.rank <= this.shapes.get(from)!.rank;
  }

  /** Whether paging has undone what the next node's translation assumes. */
  private isPagedOut(from: Node, { site }: Node, afterPort: boolean = false): Value {
    const { bus } = this;
    const staysInPage = (from.site.address ^ site.address) < bus.pageSize;
    if (!this.isPaged || (staysInPage && !afterPort)) return constant(0);
    const hasMoved = bus.locate(constant(site.address)).differsFrom(site.location);
    return afterPort ? hasMoved.or(bus.slowsRefresh(bus.locate(this.cpu.register("i").shiftLeft(8)))) : hasMoved;
  }

  private goTo(from: Node, to: Node, unchecked: number): void {
    const join = this.joins.get(to);
    if (this.isBackward(from, to)) {
      this.flushFor(to);
      this.code.branch(this.loops.get(to)!);
    } else if (join) {
      join.unchecked = Math.max(join.unchecked, unchecked);
      this.flushFor(to);
      this.code.branch(join.label);
    } else this.emitNode(to, unchecked);
  }

  /** PC is known at every node. Q is replaced before it is seen, but by SCF, CCF or a wrong guess that leaves. */
  private flushFor({ site }: Node): void {
    this.cpu.flush(RegisterFile.bit("pc") | (site.readsQ || site.guess ? 0 : RegisterFile.bit("q")));
  }

  private leave(): void {
    this.cpu.flush();
    this.code.branch(this.exit);
  }

  private emitNode(node: Node, unchecked: number): void {
    const { isLoop, joins } = this.shapes.get(node)!;
    if (!isLoop) {
      this.emitWithin(node, joins, unchecked);
      return;
    }
    this.flushFor(node);
    this.code.loop((start) => {
      this.loops.set(node, start);
      this.emitWithin(node, joins, unchecked);
    });
  }

  private emitWithin(node: Node, [last, ...others]: readonly Node[], unchecked: number): void {
    if (!last) {
      this.emitInstruction(node, unchecked);
      return;
    }
    this.code.block((label) => {
      this.joins.set(last, { label, unchecked: 0 });
      this.emitWithin(node, others, unchecked);
    });
    this.emitNode(last, this.joins.get(last)!.unchecked);
  }

  private emitInstruction(node: Node, unchecked: number): void {
    const { cpu } = this;
    const { address, guess } = node.site;
    cpu.pc.set(address);
    if (guess) {
      const other = node.next.get(WRONG_GUESS);
      const isWrong = load8(BYTES, guess.location).differsFrom(guess.byte);
      cpu.branch(isWrong, () => (other ? this.goTo(node, other, unchecked) : this.leave()), !other);
    }
    this.position = { node, unchecked };
    this.dispatch(cpu, "main", cpu.fetchOpcode());
  }
}

/**
 * A module whose function `region` runs from the first node. It is entered with more than `margin` T-states to go,
 * and checks the time often enough never to start an instruction at or past the limit.
 */
export function emitRegion(bus: Bus, nodes: readonly Node[], margin: number): Uint8Array<ArrayBuffer> {
  const module = new ModuleBuilder();
  // Each import costs V8 an adapter, which takes longer to compile than most regions take to check.
  const callsHost = bus.isRecording || nodes.some(({ site }) => site.paths.some((path) => path.port));
  const host = callsHost ? importHost(module) : NO_HOST;
  module.define("region", { parameters: 0, returns: true }, (code) => {
    new RegionEmitter(code, bus, host, nodes, margin).emit();
  });
  return module.encode();
}
