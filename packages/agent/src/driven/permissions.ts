import type { RequestPermissionRequest, RequestPermissionResponse } from "@agentclientprotocol/sdk";
import type { PermissionRequest } from "@brimful/protocol";

interface Pending {
  shown: PermissionRequest;
  callId: string;
  settle(outcome: RequestPermissionResponse["outcome"]): void;
}

export function isRejection({ options }: RequestPermissionRequest, { outcome }: RequestPermissionResponse) {
  const chosen = options.find(
    ({ optionId }) => outcome.outcome === "selected" && optionId === outcome.optionId,
  );
  return chosen?.kind === "reject_once" || chosen?.kind === "reject_always";
}

/** The requests that wait for the user, oldest first. Nothing here answers one in the user's place. */
export class Permissions {
  #pending: Pending[] = [];

  constructor(private readonly onChange: () => void) {}

  get oldest(): PermissionRequest | null {
    return this.#pending[0]?.shown ?? null;
  }

  get count(): number {
    return this.#pending.length;
  }

  isAbout(callId: string): boolean {
    return this.#pending.some((pending) => pending.callId === callId);
  }

  /** `signal` says that the agent has withdrawn the request, or has gone. */
  ask(shown: PermissionRequest, callId: string, signal: AbortSignal): Promise<RequestPermissionResponse> {
    return new Promise((resolve) => {
      const withdraw = () => settle({ outcome: "cancelled" });
      const settle: Pending["settle"] = (outcome) => {
        signal.removeEventListener("abort", withdraw);
        this.#pending = this.#pending.filter((pending) => pending.shown !== shown);
        resolve({ outcome });
        this.onChange();
      };
      this.#pending.push({ shown, callId, settle });
      signal.addEventListener("abort", withdraw);
      if (signal.aborted) withdraw();
      this.onChange();
    });
  }

  answer(requestId: string, optionId: string): void {
    const pending = this.#pending.find(({ shown }) => shown.id === requestId);
    if (!pending) throw new Error("That request is no longer waiting.");
    if (!pending.shown.options.some(({ id }) => id === optionId))
      throw new Error("The agent did not offer that answer.");
    pending.settle({ outcome: "selected", optionId });
  }

  cancelAll(): void {
    for (const { settle } of this.#pending) settle({ outcome: "cancelled" });
  }
}
