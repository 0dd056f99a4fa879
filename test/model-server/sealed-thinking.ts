// Providers hand thinking back sealed, and charge for what is inside. Encoding it in the seal lets a
// later request be counted from its own body.

export function seal(thinking: string): string {
  return Buffer.from(thinking).toString("base64");
}

export function unseal(sealed: string): string {
  return Buffer.from(sealed, "base64").toString();
}
