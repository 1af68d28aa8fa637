/** What BASIC says at the bottom of the screen when it stops. */
export interface ReportMeaning {
  readonly code: string;
  readonly message: string;
  /** For someone who has never seen a Spectrum. */
  readonly explanation: string;
  /** False when the program ended, or was stopped, on purpose. */
  readonly isError: boolean;
}

const NOT_ERRORS = "09DHL";
/** The number between report R and report a. */
const COPYRIGHT_MESSAGE = 0x1c;

// In the order of their numbers. The lower-case ones are the 128K's.
// biome-ignore format: a table
const TABLE: readonly (readonly [code: string, message: string, explanation: string])[] = [
  ["0", "OK", "The command or program finished, and nothing went wrong."],
  ["1", "NEXT without FOR", "NEXT names a variable that no FOR loop is using."],
  ["2", "Variable not found", "A variable was used before LET, INPUT, READ or DIM gave it a value. Check its spelling. RUN clears the variables that were saved with a program; GO TO keeps them."],
  ["3", "Subscript wrong", "The number in brackets is outside the array or the string, or there are too many or too few of them. Counting starts at 1."],
  ["4", "Out of memory", "There is no room left. The program may need a bigger machine, or it may call GO SUB again and again without a RETURN."],
  ["5", "Out of screen", "PRINT AT or INPUT went past the bottom of the screen. Rows go from 0 to 21."],
  ["6", "Number too big", "A result was larger than about 1.7E38. Most often this is a division by zero."],
  ["7", "RETURN without GOSUB", "The program reached a RETURN with nowhere to go back to. It may have run on into a subroutine: put STOP or GO TO before that."],
  ["8", "End of file", "A channel had no more data to read."],
  ["9", "STOP statement", "The program reached a STOP. CONTINUE carries on from there, and RUN starts again."],
  ["A", "Invalid argument", "A function was given something that it cannot work on, such as SQR or LN of a negative number."],
  ["B", "Integer out of range", "A number is too large or too small for its purpose: perhaps a point off the screen (x is 0 to 255, y 0 to 175), a column past 31, or a POKE above 255."],
  ["C", "Nonsense in BASIC", "The statement makes no sense to this machine. VAL may have been given text that is not a number, or the program may be damaged or meant for another model."],
  ["D", "BREAK - CONT repeats", "BREAK was pressed during loading, saving or printing, or \"scroll?\" was answered with N or SPACE. CONTINUE tries that statement again."],
  ["E", "Out of DATA", "READ has used every DATA item. RESTORE goes back to the first one."],
  ["F", "Invalid file name", "SAVE needs a name of one to ten characters."],
  ["G", "No room for line", "Memory is too full to take the new line."],
  ["H", "STOP in INPUT", "The program was stopped while it waited for an answer. CONTINUE asks again."],
  ["I", "FOR without NEXT", "A FOR loop had nothing to do, and there is no NEXT to skip to."],
  ["J", "Invalid I/O device", "A stream was asked to do something that it cannot, such as reading from the printer."],
  ["K", "Invalid colour", "INK and PAPER take 0 to 9, BORDER 0 to 7, FLASH and BRIGHT 0, 1 or 8, and INVERSE and OVER 0 or 1."],
  ["L", "BREAK into program", "BREAK was pressed. CONTINUE carries on, and RUN starts again."],
  ["M", "RAMTOP no good", "The address given to CLEAR is too high for this machine, or too low for the program to fit under it."],
  ["N", "Statement lost", "RETURN, NEXT or CONTINUE went back to a statement that is no longer there."],
  ["O", "Invalid stream", "The stream after # has not been opened, or its number is above 15."],
  ["P", "FN without DEF", "FN names a function that has no DEF FN anywhere in the program."],
  ["Q", "Parameter error", "FN was given the wrong number of arguments, or text where its DEF FN wants a number, or the reverse."],
  ["R", "Tape loading error", "A file was found, but it could not be read or did not verify. The tape may be damaged."],
  ["a", "MERGE error", "The file on the RAM disk could not be merged."],
  ["b", "Wrong file type", "The file on the RAM disk is not of the kind that was asked for."],
  ["c", "CODE error", "The file would run past the end of memory."],
  ["d", "Too many brackets", "A PLAY string has brackets nested more than four deep."],
  ["e", "File already exists", "The RAM disk has a file of that name. ERASE it first, or choose another name."],
  ["f", "Invalid name", "A file on the RAM disk needs a name of one to ten characters."],
  ["g", "File does not exist", "The RAM disk has no file of that name."],
  ["h", "File does not exist", "The RAM disk has no file of that name. CAT ! lists what it has."],
  ["i", "Invalid device", "FORMAT was given a device that the machine does not have."],
  ["j", "Invalid baud rate", "The speed of the serial port cannot be zero."],
  ["k", "Invalid note name", "A PLAY string has a letter that is neither a note nor a command. Commands are in capitals."],
  ["l", "Number too big", "A number in a PLAY string is far too large."],
  ["m", "Note out of range", "A note in a PLAY string is too high or too low for the sound chip."],
  ["n", "Out of range", "A number in a PLAY string is too large or too small for its command."],
  ["o", "Too many tied notes", "A PLAY string joins too many notes with the _ sign."],
];

const MEANINGS: readonly ReportMeaning[] = TABLE.map(([code, message, explanation]) => ({
  code,
  message,
  explanation,
  isError: !NOT_ERRORS.includes(code),
}));

/** The report for a value of the system variable ERR_NR, which holds one less than the report's number. */
export function reportFor(errNr: number): ReportMeaning | undefined {
  const number = (errNr + 1) & 0xff;
  if (number === COPYRIGHT_MESSAGE) return undefined;
  return MEANINGS[number < COPYRIGHT_MESSAGE ? number : number - 1];
}

/** Recognises a report such as `2 Variable not found, 30:1` in a line of the screen. */
export function findReport(text: string): (ReportMeaning & { line: number; statement: number }) | undefined {
  const [, code, message, line, statement] = /^(\w) (.+?), ?(\d+):(\d+)/.exec(text) ?? [];
  const meaning = MEANINGS.find((candidate) => candidate.code === code && candidate.message === message);
  return meaning && { ...meaning, line: Number(line), statement: Number(statement) };
}
