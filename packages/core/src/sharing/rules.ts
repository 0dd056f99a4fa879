/** What is known of whose data is being shared. */
export interface Owner {
  /** Empty where it is not known. */
  home: string;
  /** The session's folder. */
  cwd: string | null;
}

/** Gives the form of a value that may be shared. Undefined leaves its field out. */
export type Rule<Value> = (value: Value, owner: Owner) => Value | undefined;

type FieldOf<Shape> = Shape extends unknown ? keyof Shape : never;
type ValueOf<Shape, Field> = Shape extends unknown
  ? Field extends keyof Shape
    ? Shape[Field]
    : never
  : never;

/** A rule for every field, of every member of a union. A new field is a type error until it has one. */
export type Rules<Shape> = { [Field in FieldOf<Shape>]: Rule<Exclude<ValueOf<Shape, Field>, undefined>> };

export const figure = <Value extends number | boolean | null>(value: Value) => value;

/** For text that Brimful wrote from fixed words and figures, with nothing of a transcript in it. */
export const ownWords = <Value extends string | null>(value: Value) => value;

export const leftOut = () => undefined;

/** Copies the fields that have a rule, and no others. */
export function fields<Shape extends object>(rules: Rules<Shape>) {
  const byField = new Map(Object.entries(rules) as [string, Rule<unknown>][]);
  return (shape: Shape, owner: Owner): Shape => {
    const copy: Record<string, unknown> = {};
    for (const [field, value] of Object.entries(shape)) {
      const shared = value === undefined ? undefined : byField.get(field)?.(value, owner);
      if (shared !== undefined) copy[field] = shared;
    }
    return copy as Shape;
  };
}

export function listOf<Value>(rule: (value: Value, owner: Owner) => Value) {
  return (list: readonly Value[], owner: Owner): Value[] => list.map((value) => rule(value, owner));
}

export function orNull<Value>(rule: Rule<Value>): Rule<Value | null> {
  return (value, owner) => (value === null ? null : rule(value, owner));
}

/** For figures under keys that Brimful chose, such as categories. */
export function figuresByKey<Figures extends Record<string, number>>(figures: Figures): Figures {
  return Object.fromEntries(
    Object.entries(figures).filter(([, value]) => typeof value === "number"),
  ) as Figures;
}
