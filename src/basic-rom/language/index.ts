export { CODE, decodeText, fromUnicode, printedLength, toUnicode } from "./characters.ts";
export { appendKeyword, type Dialect, dialectOf, type Keyword, keywordAt, keywords, TOKEN } from "./keywords.ts";
export {
  dialectOfLine,
  dialectUsed,
  firstLineRun,
  LINE_HEADER_SIZE,
  lineText,
  type Piece,
  type ProgramLine,
  readLines,
  scanLine,
  statementTexts,
} from "./lines.ts";
export { assignedNames } from "./names.ts";
export { decodeNumber, encodeFloat, encodeNumber, formatNumber, NUMBER_SIZE } from "./numbers.ts";
export { findReport, reportFor } from "./reports.ts";
export { keywordsSpeltAt } from "./spellings.ts";
export { codeOf, type Token, tokenise, toPlainText, verbatim } from "./tokenise.ts";
export { describeVariable, readVariables, VARIABLE_TAG, type Variable } from "./variables.ts";
