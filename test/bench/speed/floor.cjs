// Parses each line of a file, which no reader of the whole file can avoid, and prints how many there were.
// It reads through one small buffer, as Brimful does: one string of the whole file is far slower.
const { openSync, readSync } = require("node:fs");

const NEWLINE = 0x0a;
const file = openSync(process.argv[2] ?? "", "r");
let buffer = Buffer.allocUnsafe(1024 * 1024);
let offset = 0;
let lines = 0;

for (;;) {
  const bytes = buffer.subarray(0, readSync(file, buffer, 0, buffer.length, offset));
  let start = 0;
  for (let end = bytes.indexOf(NEWLINE); end !== -1; end = bytes.indexOf(NEWLINE, start)) {
    JSON.parse(bytes.toString("utf8", start, end));
    lines++;
    start = end + 1;
  }
  if (bytes.length < buffer.length) break;
  if (start === 0) buffer = Buffer.allocUnsafe(buffer.length * 2);
  offset += start;
}
console.log(lines);
