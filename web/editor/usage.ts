/** What follows each keyword, or what it gives, in the few words that fit beside it in a list. */
// biome-ignore format: a table
export const USAGE: Readonly<Record<string, string>> = {
  ABS: "x, without its sign", ACS: "x, in radians", ASN: "x, in radians", AT: "row,column", ATN: "x, in radians",
  ATTR: "(row,column): its colours", BEEP: "seconds,semitones", BIN: "binary digits", BORDER: "0 to 7",
  BRIGHT: "0 or 1", CHR$: "code: its character", CIRCLE: "x,y,radius", CLEAR: "the variables", CLS: "clear the screen",
  CODE: "a$: its first character's", CONTINUE: "after STOP or BREAK", COPY: "the screen to a printer", COS: "radians",
  DATA: "values for READ", "DEF FN": "f(x)=…", DELETE: "first line,last line", DIM: "a(10) or a$(10,5)",
  DRAW: "across,up", EXP: "x: e to that power", FLASH: "0 or 1", FN: "f(x)", FOR: "i=1 TO 10", FREE: "bytes of memory",
  "GO SUB": "line, until RETURN", "GO TO": "line", IF: "… THEN …", IN: "port", INK: "0 to 7",
  INKEY$: "the key that is down", INPUT: '"prompt";a$', INT: "x, rounded down", INVERSE: "0 or 1", LEN: "a$",
  LET: "a=1", LINE: "a$, in INPUT", LIST: "from a line", LN: "x: natural logarithm", LOAD: '"name"', MERGE: '"name"',
  NEW: "erase the program", NEXT: "i", "ON ERR": "GO TO line", OUT: "port,byte", OVER: "0 or 1", PAPER: "0 to 7",
  PAUSE: "frames; 0 waits for a key", PEEK: "address", PLAY: '"cdefgab"', PLOT: "x,y", POINT: "(x,y): 1 if inked",
  POKE: "address,byte", PRINT: '"text";number', RANDOMIZE: "seed RND", READ: "a, from DATA", REM: "a remark",
  RESTORE: "line of DATA", RETURN: "from GO SUB", RND: "from 0 up to 1", RUN: "from a line", SAVE: '"name" LINE 10',
  SCREEN$: "(row,column): its character", SGN: "x: -1, 0 or 1", SIN: "radians", SOUND: "register,byte",
  SPECTRUM: "switch to 48 BASIC", SQR: "x: square root", STEP: "in FOR", STICK: "(1,player)", STOP: "until CONTINUE",
  STR$: "x, as text", TAB: "column", TAN: "radians", USR: 'address, or "a"', VAL: "a$, as a number", VERIFY: '"name"',
};
