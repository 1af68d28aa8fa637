export type TranslationMode = "off" | "hot" | "eager" | "stepwise";
export class Translator {
  constructor(..._: unknown[]) {}
  consider(_: number): void {}
  forgetAt(_: number): void {}
  forgetWritersOf(_: number): void {}
  overwritten(_: number): void {}
  forgetChanged(): void {}
}
export function translationMode(translate: boolean | "eager" = true): TranslationMode {
  return translate === "eager" ? "eager" : translate ? "hot" : "off";
}
