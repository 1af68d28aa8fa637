import { invertedEffects } from "@codemirror/commands";
import { type Extension, StateEffect, StateField, type Transaction } from "@codemirror/state";
import type { Draft } from "./draft.ts";

/** Whose the editor's text is, and which program it was last in step with. */
export type Standing = Omit<Draft, "text">;

export const setStanding = StateEffect.define<Standing>();

/** Deleting less than this at one stroke is editing, even if it is most of the text. */
const SHORTEST_LOSS = 12;

/** The user has deleted most of the text at one stroke, as by pasting over it, so what is left is another program. */
export function isRewrite({ changes, effects, startState }: Transaction): boolean {
  let deleted = 0;
  changes.iterChangedRanges((from, to) => {
    deleted += to - from;
  });
  const isUsers = !effects.some((effect) => effect.is(setStanding));
  return isUsers && deleted >= Math.max(SHORTEST_LOSS, startState.doc.length / 2);
}

/** A change to the text that does not say otherwise is the user's. */
export const standingField = StateField.define<Standing>({
  create: () => ({ isOwn: false }),
  update(standing, transaction): Standing {
    const { effects, docChanged } = transaction;
    if (isRewrite(transaction)) return { isOwn: true };
    const set = effects.findLast((effect) => effect.is(setStanding));
    return set?.value ?? (docChanged && !standing.isOwn ? { ...standing, isOwn: true } : standing);
  },
});

/** Undoing a replacement brings back the standing with the text, so an old draft is not taken for the new program's. */
export const standing: Extension = [
  standingField,
  invertedEffects.of((transaction) => {
    const { docChanged, effects, startState } = transaction;
    const isReplacement = isRewrite(transaction) || (docChanged && effects.some((effect) => effect.is(setStanding)));
    return isReplacement ? [setStanding.of({ ...startState.field(standingField), isOwn: true })] : [];
  }),
];
