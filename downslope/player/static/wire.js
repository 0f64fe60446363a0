// Reads the bytes that ../wire.py writes.

const TYPES = { Float64: Float64Array, Float32: Float32Array, Int32: Int32Array, Uint8: Uint8Array };

/** @param {Uint8Array} bytes @returns {any} */
export function fromBytes(bytes) {
  const headerEnd = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const header = new TextDecoder().decode(bytes.subarray(4, headerEnd));
  return JSON.parse(header, (_, value) => {
    if (!value?.$array) return value;
    const Type = TYPES[/** @type {keyof TYPES} */ (value.$array)];
    const [rows, columns] = value.shape;
    const start = headerEnd + value.at;
    // A copy, because typed views need aligned memory.
    const copy = new Uint8Array(bytes.subarray(start, start + rows * (columns ?? 1) * Type.BYTES_PER_ELEMENT));
    const flat = new Type(copy.buffer);
    if (columns === undefined) return flat;
    return Array.from({ length: rows }, (_, row) => flat.subarray(row * columns, (row + 1) * columns));
  });
}
