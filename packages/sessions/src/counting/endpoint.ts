import { CountError } from "@brimful/core/counting";
import type { CountService } from "@brimful/protocol";
import type { Environment } from "@brimful/transcripts";
import { SERVICES, type Service } from "./services.ts";

export interface Endpoint {
  service: Service;
  url: URL;
  key: string;
}

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

/** Null where the base URL is not one that a key and a conversation may be sent to. */
function urlOf(service: Service, env: Environment): URL | null {
  const base = env[service.urlVariable]?.trim() || service.defaultUrl;
  if (!URL.canParse(base)) return null;
  const url = new URL(base);
  const isPrivate = url.protocol === "https:" || (url.protocol === "http:" && LOOPBACK.test(url.hostname));
  if (!isPrivate || url.username || url.password || url.search || url.hash) return null;
  url.pathname = `${url.pathname.replace(/(?:\/v1)?\/*$/, "")}/v1/${service.path}`;
  return url;
}

const urlProblem = ({ urlVariable }: Service) =>
  `${urlVariable} must be an https address, or http on loopback, with no login or query`;

export function endpointOf(service: Service, env: Environment): Endpoint {
  const url = urlOf(service, env);
  if (!url) throw new CountError(urlProblem(service));
  const key = env[service.keyVariable]?.trim();
  if (!key) throw new CountError(`${service.keyVariable} is not set`);
  if (/[^!-~]/.test(key)) throw new CountError(`${service.keyVariable} holds characters that no key has`);
  return { service, url, key };
}

/** The sentence to show wherever counting is turned on. */
export function uploadNotice(name: CountService, env: Environment): string {
  const service = SERVICES[name];
  const url = urlOf(service, env);
  return url
    ? `Counting uploads the session's instructions, tool definitions and conversation to ${url.host}.`
    : `Nothing is uploaded or counted: ${urlProblem(service)}.`;
}
