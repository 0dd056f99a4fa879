/** Writes the home directory as `~` wherever it starts a path in the text. */
export function abbreviateHome(text: string, home: string): string {
  const names = home.replace(/[\\/]+$/, "").split(/[\\/]/);
  if (names.length < 2) return text;
  const pattern = names.map((name) => name.replace(/[.*+?^${}()|[\]]/g, "\\$&")).join("[\\\\/]");
  const flags = /^[a-z]:/i.test(home) ? "gi" : "g";
  return text.replace(new RegExp(`(?<![\\w.-])${pattern}(?![\\w.-])`, flags), "~");
}
