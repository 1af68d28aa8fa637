import { invertedEffects } from "@codemirror/commands";
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import type { Draft } from "./draft.ts";

/** Whose the editor's text is, and which program it was last in step with. */
export type Standing = Omit<Draft, "text">;

export const setStanding = StateEffect.define<Standing>();

/** A change to the text that does not say otherwise is the user's. */
export const standingField = StateField.define<Standing>({
  create: () => ({ isOwn: false }),
  update(standing, { effects, docChanged }): Standing {
    const set = effects.findLast((effect) => effect.is(setStanding));
    return set?.value ?? (docChanged && !standing.isOwn ? { ...standing, isOwn: true } : standing);
  },
});

/** Undoing a replacement brings back the standing with the text, so an old draft is not taken for the new program's. */
export const standing: Extension = [
  standingField,
  invertedEffects.of(({ docChanged, effects, startState }) =>
    docChanged && effects.some((effect) => effect.is(setStanding))
      ? [setStanding.of({ ...startState.field(standingField), isOwn: true })]
      : [],
  ),
];
