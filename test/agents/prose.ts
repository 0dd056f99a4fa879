const WHO = [
  "The picker",
  "A grower",
  "The foreman",
  "Each driver",
  "The buyer",
  "An apprentice",
  "The cellar crew",
];
const DOES = ["weighs", "labels", "inspects", "records", "sorts"];
const WHAT = ["the early pears", "every crate of plums", "the grafted saplings", "bruised windfalls"];
const WHEN = ["before sunrise", "after heavy rain", "when the cold store is full"];

/** Repeatable filler of about 16 tokens a line, different for each topic. */
export function prose(topic: string, lines: number): string {
  const start = [...topic].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  return Array.from({ length: lines }, (_, line) => {
    const words = [WHO, DOES, WHAT, WHEN].map((choices) => choices[(start + line) % choices.length]);
    return `${words.join(" ")}, as the ${topic} says.`;
  }).join("\n");
}
