/** A whole number in decimal, or in hexadecimal as $5C00, #5C00, 0x5C00 or 5C00h, or in binary as %101 or 0b101. */
export function parseNumber(text: string): number {
  const [, decimal, prefixed, suffixed, binary] =
    /^(?:(\d+)|(?:\$|#|&|0x)([\da-f]+)|([\da-f]+)h|(?:%|0b)([01]+))$/i.exec(text.trim()) ?? [];
  if (binary) return Number.parseInt(binary, 2);
  return decimal ? Number(decimal) : Number.parseInt(prefixed ?? suffixed ?? "", 16);
}
