import { setTimeout as sleep } from "node:timers/promises";
import type { NewSessionResponse, SessionConfigOption, SessionUpdate } from "@agentclientprotocol/sdk";
import { labelOf } from "@brimful/core";
import type { Choice } from "@brimful/protocol";
import * as z from "zod/mini";
import type { AgentLink } from "./agent-link.ts";
import type { Chosen } from "./modes.ts";

/** No longer part of ACP, but agents that predate config options offer their models this way. */
const modelsSchema = z.object({
  models: z.object({
    currentModelId: z.string(),
    availableModels: z.array(
      z.object({ modelId: z.string(), name: z.string(), description: z.nullish(z.string()) }),
    ),
  }),
});

/** An agent that never answers a choice must not hold up all that follows. */
const ANSWER_MS = 10_000;

interface Named {
  name: string;
  description?: string | null | undefined;
}

const optionOf = (value: string, { name, description }: Named) => ({
  value,
  name: labelOf(name),
  description: labelOf(description ?? ""),
});

function fromConfig(config: readonly SessionConfigOption[]): Choice[] {
  return config.flatMap((each) => {
    if (each.type !== "select") return [];
    const options = each.options
      .flatMap((option) => ("options" in option ? option.options : [option]))
      .map((option) => optionOf(option.value, option));
    const { id, name, category = null, currentValue } = each;
    return { id, name: labelOf(name), category, value: currentValue, options };
  });
}

/** An agent's modes, models and other settings, in whichever form it offers them. */
export class Choices {
  list: Choice[] = [];
  /** Resolves once the agent has answered the choices made so far, so that none is lost by leaving at once. */
  answered: Promise<unknown> = Promise.resolve();
  #isConfig = false;

  get mode(): Choice | undefined {
    return this.list.find(({ category }) => category === "mode");
  }

  get model(): Choice | undefined {
    return this.list.find(({ category }) => category === "model");
  }

  get modeName(): string {
    const { options = [], value = "" } = this.mode ?? {};
    return options.find((option) => option.value === value)?.name ?? labelOf(value);
  }

  get chosen(): Chosen {
    const { mode } = this;
    const others = this.list.filter((each) => each !== mode).map(({ id, value }) => [id, value]);
    return { mode: mode?.value ?? null, others: Object.fromEntries(others) };
  }

  /** Returns whether the setting now has that value. An agent may accept one and apply another. */
  async attempt(link: AgentLink, id: string, value: string): Promise<boolean> {
    const holds = () => this.list.some((now) => now.id === id && now.value === value);
    if (!holds()) await this.choose(link, id, value).catch(() => {});
    return holds();
  }

  /** Config options, where there are any, restate the modes and models. */
  readOpening(response: Omit<NewSessionResponse, "sessionId">): void {
    this.list = fromConfig(response.configOptions ?? []);
    this.#isConfig = this.list.length > 0;
    if (this.#isConfig) return;
    const { modes } = response;
    const models = modelsSchema.safeParse(response).data?.models;
    if (modes) {
      const options = modes.availableModes.map((mode) => optionOf(mode.id, mode));
      this.list.push({ id: "mode", name: "Mode", category: "mode", value: modes.currentModeId, options });
    }
    if (models) {
      const options = models.availableModels.map((model) => optionOf(model.modelId, model));
      this.list.push({
        id: "model",
        name: "Model",
        category: "model",
        value: models.currentModelId,
        options,
      });
    }
  }

  readUpdate(update: SessionUpdate): void {
    if (update.sessionUpdate === "config_option_update") this.readOpening(update);
    if (update.sessionUpdate === "current_mode_update" && this.mode) this.mode.value = update.currentModeId;
  }

  choose(link: AgentLink, id: string, value: string): Promise<void> {
    const answer = this.#send(link, id, value);
    const late = sleep(ANSWER_MS, undefined, { ref: false });
    this.answered = Promise.allSettled([this.answered, Promise.race([answer, late])]).then(() => {});
    return answer;
  }

  async #send(link: AgentLink, id: string, value: string): Promise<void> {
    const [agent, sessionId] = [link.requests, link.sessionId ?? ""];
    const choice = this.list.find((each) => each.id === id);
    if (!choice?.options.some((option) => option.value === value))
      throw new Error("The agent does not offer that.");
    if (this.#isConfig) {
      this.readOpening(await agent.request("session/set_config_option", { sessionId, configId: id, value }));
      return;
    }
    if (id === "mode") await agent.request("session/set_mode", { sessionId, modeId: value });
    else await agent.request("session/set_model", { sessionId, modelId: value });
    choice.value = value;
  }
}
