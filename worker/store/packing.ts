/** A list of objects as JSON text in which each name and each distinct value appears once. */
export type Packed<Item> = string & { readonly items?: Item };

type Table = [names: string[], values: unknown[], rows: number[][]];

const ABSENT = -1;

export function pack<Item extends object>(items: readonly Item[]): Packed<Item> {
  const names = new Set<string>();
  for (const item of items) for (const name in item) names.add(name);
  const texts = new Map<string, number>();
  // Unpacked items share their values, so most are found without being serialised again.
  const seen = new Map<unknown, number>([[undefined, ABSENT]]);
  const positionOf = (value: unknown): number => {
    const known = seen.get(value);
    if (known !== undefined) return known;
    const text = JSON.stringify(value);
    const position = texts.get(text) ?? texts.size;
    texts.set(text, position);
    seen.set(value, position);
    return position;
  };
  const columns = [...names] as (keyof Item)[];
  const rows = items.map((item) => columns.map((name) => positionOf(item[name])));
  return `[${JSON.stringify(columns)},[${[...texts.keys()].join()}],${JSON.stringify(rows)}]`;
}

/** The items share their values, which must therefore not be changed. */
export function unpack<Item>(text: Packed<Item> | undefined): Item[] {
  const [names, values, rows]: Table = text === undefined ? [[], [], []] : JSON.parse(text);
  return rows.map((row) => {
    const item: Record<string, unknown> = {};
    for (let column = 0; column < names.length; column += 1) {
      const position = row[column] ?? ABSENT;
      if (position !== ABSENT) item[names[column] as string] = values[position];
    }
    return item as Item;
  });
}

/** A row of D1 holds 2 MB. What would not fit is dropped from the end of `order`, so that no flood can jam a row. */
export function packWithin<Item extends object>(
  items: readonly Item[],
  maxBytes: number,
  order: (left: Item, right: Item) => number,
): Packed<Item> {
  const text = pack(items);
  if (text.length <= maxBytes) return text;
  return packWithin(items.toSorted(order).slice(0, Math.floor(items.length * 0.9)), maxBytes, order);
}
