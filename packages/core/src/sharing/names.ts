import { plainText } from "../report/plain-text.ts";
import type { Owner } from "./rules.ts";

/** Stands for a name, or for the part of a path, that is not shared. */
export const WITHHELD = "…";

/** It has no room for a path, a URL, a query, an address or an assignment. */
const NAME = /^[\p{L}\p{N}_][\p{L}\p{N} _.:()[\]-]{0,99}$/u;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}+/gu) ?? [];

/** A shorter name is part of too many ordinary words. */
const TELLING_LENGTH = 5;

const squashed = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** People put their own name in those of their folders, files and skills. An initial gives nobody away. */
export function namesUser(text: string, { home }: Owner): boolean {
  const name = home.split(/[\\/]/).findLast((part) => !/^(?:home)?$/i.test(part)) ?? "";
  const [user, whole] = [wordsOf(name), squashed(name)];
  if ((whole.length >= TELLING_LENGTH || /\p{L}\d/u.test(whole)) && squashed(text).includes(whole))
    return true;
  const words = [...wordsOf(text), ...wordsOf(text.replace(/\p{Lu}/gu, " $&"))];
  return words.some((word) => word.length > 1 && (user.includes(word) || word === user.join("")));
}

/** The name of a tool, a server, a skill or a subagent. Null where it does not look like one. */
export function sharedName(name: string, owner: Owner): string | null {
  return NAME.test(name) && !namesUser(name, owner) ? name : null;
}

export const nameOrWithheld = (name: string, owner: Owner) => sharedName(name, owner) ?? WITHHELD;

/** An id can be a file's path, where the transcript states none. */
export function sharedId(id: string): string {
  const last = plainText(id).split(/[\\/]/).at(-1) ?? "";
  return NAME.test(last) ? last : WITHHELD;
}

/** A gateway writes `vendor/model`. A local server may give the whole path of the model's file. */
export function sharedModel(model: string, owner: Owner): string {
  const vendor = /^[\w.-]+(?=\/[^\\/]+$)/.exec(plainText(model))?.[0];
  if (vendor && sharedName(vendor, owner)) return `${vendor}/${sharedId(model)}`;
  const isUsersFile = /[\\/]/.test(model) && namesUser(sharedId(model), owner);
  return isUsersFile ? WITHHELD : sharedId(model);
}
