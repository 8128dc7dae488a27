/** A checksum of `bytes`, going on from that of the bytes before them. */
type Crc = (bytes: Uint8Array, before?: number) => number;

/** Four bytes a step, since every model is checked as it loads. */
function crcWith(polynomial: number): Crc {
  const table = new Int32Array(4 * 256); // [bytes that follow, byte]
  for (let byte = 0; byte < 256; byte++) {
    for (let bit = 1, crc = byte; bit <= 32; bit++) {
      crc = (crc >>> 1) ^ (crc & 1 ? polynomial : 0);
      if (bit % 8 === 0) table[(bit / 8 - 1) * 256 + byte] = crc;
    }
  }
  return (bytes, before = 0) => {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let [crc, at] = [~before, 0];
    for (const last = bytes.length - 4; at <= last; at += 4) {
      crc ^= view.getInt32(at, true);
      crc =
        table[768 + (crc & 255)]! ^
        table[512 + ((crc >>> 8) & 255)]! ^
        table[256 + ((crc >>> 16) & 255)]! ^
        table[crc >>> 24]!;
    }
    for (; at < bytes.length; at++) crc = table[(crc ^ bytes[at]!) & 255]! ^ (crc >>> 8);
    return ~crc >>> 0;
  };
}

export const crc32 = crcWith(0xedb88320);
export const crc32c = crcWith(0x82f63b78);
