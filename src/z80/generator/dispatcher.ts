import { type Callee, load32, type ModuleBuilder, type Value } from "../../wasm/index.ts";
import { type Bus, isPaged } from "../bus.ts";
import { CELL, ENTRY, HAND_BACK, HEAT, HEATS, MOST_WARM, OUTCOME, WARM } from "../layout.ts";
import { LIMIT, TSTATE } from "./routines.ts";

/** The heat at an address. An entry that was made for this address comes out with its address bits clear. */
export function entryAt(bus: Bus, address: Value): Value {
  const heat = load32(HEATS, bus.locate(address).shiftLeft(2));
  return isPaged(bus) ? heat.xor(address.and(ENTRY.addressBits).shiftLeft(ENTRY.addressShift)) : heat;
}

/** Whether I makes the CPU's internal cycles wait. Translations do not run while it does. */
export function slowsRefresh(bus: Bus, i: Value): Value {
  return bus.contends("idle", bus.locate(i.shiftLeft(8)));
}

function isEntry(heat: Value): Value {
  return heat.shiftRight(28).equals(ENTRY.flag >>> 28);
}

function slotOf(entry: Value): Value {
  return entry.shiftRight(ENTRY.slotShift).and(ENTRY.slotMask);
}

/**
 * Defines `run`, which passes control among translations and the interpreter. A translation is given the entry to
 * start at. It gives the entry at PC if that may be taken at once, `HAND_BACK`, or anything else.
 */
export function defineDispatcher(module: ModuleBuilder, bus: Bus, interpret: Callee): void {
  module.define("run", { parameters: 0, returns: true }, (code) => {
    const pc = load32(CELL.pc, 0, 0xffff);
    const hasTime = TSTATE.plus(load32(CELL.margin)).isBelow(LIMIT);
    const [entry, slot] = [code.local(), code.local()];
    code.loop((again) => {
      code.block((interpreted) => {
        code.set(entry, entryAt(bus, pc));
        code.branchIf(isEntry(entry).isZero(), interpreted);
        code.branchIf(hasTime.isZero(), interpreted);
        code.branchIf(slowsRefresh(bus, load32(CELL.i, 0, 0xff)), interpreted);
        code.loop((next) => {
          code.set(slot, slotOf(entry));
          code.set(entry, code.resultOfSlot(slot, entry));
          code.branchIf(isEntry(entry), next);
        });
        code.branchIf(entry.differsFrom(HAND_BACK), again);
        // A later translation may have taken this instruction on.
        code.set(entry, entryAt(bus, pc));
        code.branchIf(isEntry(entry).and(slotOf(entry).differsFrom(slot)), again);
        code.store32(CELL.handBacks, 0, load32(CELL.handBacks).minus(1));
        code.if(load32(CELL.handBacks).isZero(), () => code.return(OUTCOME.handBacks));
      });
      code.if(TSTATE.isAtLeast(LIMIT), () => code.return(OUTCOME.limit));
      const location = code.hold(bus.locate(pc));
      const heat = code.hold(load32(HEATS, location.shiftLeft(2)));
      const warmth = code.hold(hasTime.choose(load32(CELL.warmth), 0));
      code.if(heat.equals(HEAT.stop), () => code.return(OUTCOME.stop));
      code.if(heat.isBelow(HEAT.stop), () => code.store32(HEATS, location.shiftLeft(2), heat.plus(warmth)));
      code.ifRarely(heat.isZero().and(hasTime), () => {
        const end = code.hold(load32(CELL.warmEnd));
        code.store32(HEATS, location.shiftLeft(2), 1);
        code.if(end.isBelow(MOST_WARM * 8), () => {
          code.store32(WARM, end, location);
          code.store32(WARM + 4, end, pc);
          code.store32(CELL.warmEnd, 0, end.plus(8));
        });
        code.if(load32(CELL.isEager), () => code.return(OUTCOME.newCode));
      });
      code.call(interpret, warmth);
      code.branch(again);
    });
  });
}
