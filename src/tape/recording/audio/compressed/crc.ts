/** A cyclic redundancy check as FLAC and Ogg use them: top bit first, starting from `crc` or 0. */
export type Crc = (bytes: Uint8Array, crc?: number) => number;

/** The result is held in the top `width` bits of 32. Bytes that end in their own check give 0. */
export function crcOf(width: number, polynomial: number): Crc {
  // Table n is for a byte that n more follow, so that four can be taken at a time.
  const tables: Int32Array = new Int32Array(4 * 256);
  for (let i = 0; i < tables.length; i++) {
    let value: number = i < 256 ? i << 24 : tables[i - 256]!;
    for (let bit = 0; bit < 8; bit++) value = (value << 1) ^ (value < 0 ? polynomial << (32 - width) : 0);
    tables[i] = value;
  }
  return (bytes, crc = 0) => {
    let i: number = 0;
    for (; i + 4 <= bytes.length; i += 4) {
      crc =
        tables[768 + ((crc >>> 24) ^ bytes[i]!)]! ^
        tables[512 + (((crc >> 16) & 0xff) ^ bytes[i + 1]!)]! ^
        tables[256 + (((crc >> 8) & 0xff) ^ bytes[i + 2]!)]! ^
        tables[(crc & 0xff) ^ bytes[i + 3]!]!;
    }
    for (; i < bytes.length; i++) crc = (crc << 8) ^ tables[(crc >>> 24) ^ bytes[i]!]!;
    return crc;
  };
}
