import type {
  ClientContext,
  NewSessionResponse,
  SessionConfigOption,
  SessionUpdate,
} from "@agentclientprotocol/sdk";
import { labelOf } from "@brimful/core";
import type { Choice } from "@brimful/protocol";
import * as z from "zod/mini";

/** No longer part of ACP, but agents that predate config options offer their models this way. */
const modelsSchema = z.object({
  models: z.object({
    currentModelId: z.string(),
    availableModels: z.array(
      z.object({ modelId: z.string(), name: z.string(), description: z.nullish(z.string()) }),
    ),
  }),
});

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
  #isConfig = false;
  /** As they stood when a run ended, until another run has taken them over. */
  #earlier: Choice[] | null = null;

  /** Call before a new run starts. */
  remember(): void {
    this.#earlier ??= structuredClone(this.list);
  }

  /**
   * A new run starts from the agent's defaults, and its default mode may approve what the earlier one asked
   * about. Returns whether the mode is as it was.
   */
  async restore(agent: ClientContext, sessionId: string): Promise<boolean> {
    const earlier = this.#earlier ?? [];
    const modes = earlier.filter(({ category }) => category === "mode");
    const holds = ({ id, value }: Choice) => this.list.some((now) => now.id === id && now.value === value);
    // The mode goes last, since a change of model can change it.
    for (const choice of [...earlier.filter((each) => !modes.includes(each)), ...modes]) {
      // The menus show what could not be put back.
      if (!holds(choice)) await this.choose(agent, sessionId, choice.id, choice.value).catch(() => {});
    }
    return modes.every(holds);
  }

  /** Call once the new run is under way. */
  forget(): void {
    this.#earlier = null;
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
    if (update.sessionUpdate !== "current_mode_update") return;
    const mode = this.list.find(({ category }) => category === "mode");
    if (mode) mode.value = update.currentModeId;
  }

  async choose(agent: ClientContext, sessionId: string, id: string, value: string): Promise<void> {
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
