const MAGIC = [0x28, 0xb5, 0x2f, 0xfd];
/** No content size or checksum, and a window of 128 KiB. */
const HEADER = [0x00, 0x38];
const BLOCK_BYTES = 100_000;

/** A valid Zstandard frame of blocks that are stored as they are. Node 20 has no compressor for it. */
export function zstd(text: string): Buffer {
  const bytes = Buffer.from(text);
  const parts = [Buffer.from([...MAGIC, ...HEADER])];
  for (let at = 0; at < bytes.length; at += BLOCK_BYTES) {
    const block = bytes.subarray(at, at + BLOCK_BYTES);
    const header = Buffer.alloc(3);
    header.writeUIntLE((block.length << 3) | Number(at + BLOCK_BYTES >= bytes.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}
