/** What the debugger shows in the editor. Lines are BASIC's own numbers. */
export interface Marks {
  readonly breakpoints?: ReadonlySet<number> | undefined;
  readonly running?: { readonly line: number; readonly statement: number } | undefined;
  /** From 0 to 1, for the line where most time goes. */
  readonly heat?: ReadonlyMap<number, number> | undefined;
}

/** Where the debugger and the editor meet. Each is loaded on demand, so neither imports the other. */
class EditorMarks {
  current: Marks = {};
  /** Set by the debugger. Called for a click in the gutter, or F9. */
  onToggleBreakpoint: ((line: number) => void) | undefined;
  /** Set by the editor. */
  onChange: (() => void) | undefined;

  /** Changes the marks that are given, and keeps the others. */
  set(marks: Marks): void {
    this.current = { ...this.current, ...marks };
    this.onChange?.();
  }
}

export const editorMarks: EditorMarks = new EditorMarks();
