import { readFileSync } from "node:fs";
import { ChangeSet, Text } from "@codemirror/state";
import { expect, test } from "vitest";
import { readDraft, writeDraft } from "../../web/editor/draft.ts";
import { promptEdits } from "../../web/editor/numbered-lines.ts";

function merge(draft: string, before: string, after: string) {
  const edits = promptEdits(draft, before, after);
  return (
    edits &&
    ChangeSet.of(edits, draft.length)
      .apply(Text.of(draft.split("\n")))
      .toString()
  );
}

test("lines added, changed and deleted at the prompt reach a draft, and its own changes stay", () => {
  const draft = "# mine\n10 cls:\\\n  beep 1,1\n20 print 2\n30 print 333\n40 stop";
  const before = "10 CLS : BEEP 1,1\n20 PRINT 2\n30 PRINT 3\n40 STOP\n";
  expect(merge(draft, before, "15 NEW\n20 PRINT 22\n30 PRINT 3\n40 STOP\n")).toBe(
    "# mine\n15 NEW\n20 PRINT 22\n30 print 333\n40 stop",
  );
  expect(merge(draft, before, `${before}50 RUN\n60 RUN\n`)).toBe(`${draft}\n50 RUN\n60 RUN\n`);
});

test("NEW, or loading another program, is not taken for an edit", () => {
  const program = "10 CLS\n20 STOP\n";
  expect([merge(program, program, ""), merge(program, program, "10 RUN\n")]).toEqual([undefined, undefined]);
});

test("a draft of version 1 opens", () => {
  const stored = readFileSync(new URL("fixtures/basic-draft-1.json", import.meta.url), "utf8");
  const draft = { text: "10 cls\n20 stop", isOwn: true, base: "  10 CLS\n" };
  expect([readDraft(stored), readDraft(writeDraft(draft))]).toEqual([draft, draft]);
});

test("the text of a draft that is damaged, or from a later version, is kept", () => {
  expect(readDraft('{"version":9,"text":"10 CLS"}')).toEqual({ text: "10 CLS", isOwn: true });
  expect(readDraft('{"version":1,"text":"10 CL').text).toContain("10 CL");
});
