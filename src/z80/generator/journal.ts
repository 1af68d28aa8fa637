import { type Code, type Input, load8, load32, toValue, type Value } from "../../wasm/index.ts";
import {
  ALERTING_MARKS,
  BYTES,
  CELL,
  JOURNAL,
  JOURNAL_ENTRY_SIZE,
  type JournalLayout,
  MARK,
  MARKS,
} from "../layout.ts";

/** Emits a journal entry for a write that is about to be made. */
export function emitJournalEntry(
  code: Code,
  journal: JournalLayout,
  location: Input,
  data: Value,
  tstate: Value,
): void {
  const end = code.hold(load32(journal.end));
  code.store32(0, end, load8(BYTES, location).shiftLeft(24).or(toValue(location)));
  code.store32(4, end, data.shiftLeft(24).or(tstate));
  code.store32(journal.end, 0, end.plus(JOURNAL_ENTRY_SIZE));
}

/** Emits a write to a location that has `WRITE_MARKS`. */
export function emitMarkedWrite(code: Code, location: Value, data: Value, tstate: Value): void {
  const marks = code.hold(load8(MARKS, location));
  code.if(marks.and(MARK.readOnly).isZero(), () => {
    emitJournalEntry(code, JOURNAL, location, data, tstate);
    code.store8(BYTES, location, data);
    code.ifRarely(marks.and(ALERTING_MARKS), () => {
      code.store32(CELL.alerted, 0, 1);
      code.store32(CELL.limit, 0, 0);
    });
  });
}
