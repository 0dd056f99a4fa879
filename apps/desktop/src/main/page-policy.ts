const PERMISSIONS = new Set(["clipboard-sanitized-write", "notifications"]);

export function isOwnPage(url: string, origin: string): boolean {
  return URL.canParse(url) && new URL(url).origin === origin;
}

export function isPermitted(permission: string, requestingUrl: string, origin: string): boolean {
  return PERMISSIONS.has(permission) && isOwnPage(requestingUrl, origin);
}

/** Links come from transcripts, and any other scheme could start a program. */
export function isWebLink(url: string): boolean {
  return URL.canParse(url) && ["http:", "https:"].includes(new URL(url).protocol);
}
