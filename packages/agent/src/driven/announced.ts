import type { SessionUpdate } from "@agentclientprotocol/sdk";
import { labelOf } from "@brimful/core";
import type { DrivenState, PlanStep } from "@brimful/protocol";

/** What an agent has said of its session, apart from the conversation and its settings. */
export class Announced {
  plan: PlanStep[] = [];
  commands: DrivenState["commands"] = [];
  title: string | null = null;

  read(update: SessionUpdate): void {
    if (update.sessionUpdate === "plan") {
      this.plan = update.entries.map(({ content, status }) => ({ text: content.slice(0, 1000), status }));
    } else if (update.sessionUpdate === "available_commands_update") {
      this.commands = update.availableCommands.map(({ name, description }) => ({
        name,
        description: labelOf(description),
      }));
    } else if (update.sessionUpdate === "session_info_update" && update.title) {
      this.title = labelOf(update.title);
    }
  }

  dropFinishedPlan(): void {
    if (this.plan.every(({ status }) => status === "completed")) this.plan = [];
  }
}
