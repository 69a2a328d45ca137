// Writes a ZIP archive of uncompressed texts, so that an export is one download.
"use strict";

const Zip = (() => {
  const TABLE = Array.from({ length: 256 }, (_, byte) => {
    for (let bit = 0; bit < 8; ++bit) byte = byte & 1 ? 0xedb88320 ^ (byte >>> 1) : byte >>> 1;
    return byte;
  });
  const crc32 = (bytes) =>
    ~bytes.reduce((crc, byte) => TABLE[(crc ^ byte) & 255] ^ (crc >>> 8), -1);

  const u16 = (value) => [value & 255, (value >>> 8) & 255];
  const u32 = (value) => [...u16(value), ...u16(value >>> 16)];

  const VERSION = u16(20);
  const UTF8_NAMES = u16(0x800);

  /** `files` maps paths to texts. */
  function of(files, now = new Date()) {
    const time = u16((now.getHours() << 11) | (now.getMinutes() << 5) | (now.getSeconds() >> 1));
    const date = u16(
      ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate(),
    );
    const parts = [];
    const directory = [];
    let offset = 0;
    for (const entry of Object.entries(files)) {
      const [name, data] = entry.map((text) => new TextEncoder().encode(text));
      const facts = [
        ...VERSION,
        ...UTF8_NAMES,
        ...u16(0),
        ...time,
        ...date,
        ...u32(crc32(data)),
        ...u32(data.length),
        ...u32(data.length),
        ...u16(name.length),
        ...u16(0),
      ];
      const header = Uint8Array.from([...u32(0x04034b50), ...facts, ...name]);
      parts.push(header, data);
      // Made on Unix, where unzip takes names as they are; no comment; an ordinary file of mode
      // 644.
      directory.push(
        ...u32(0x02014b50),
        20,
        3,
        ...facts,
        ...u16(0),
        ...u16(0),
        ...u16(0),
        ...u32(0o100644 << 16),
        ...u32(offset),
        ...name,
      );
      offset += header.length + data.length;
    }
    const count = u16(parts.length / 2);
    const end = [
      ...u32(0x06054b50),
      ...u32(0),
      ...count,
      ...count,
      ...u32(directory.length),
      ...u32(offset),
      ...u16(0),
    ];
    return new Blob([...parts, Uint8Array.from([...directory, ...end])], {
      type: "application/zip",
    });
  }

  return { of };
})();
