// Comparing and combining plain data. Nothing is changed in place, so untouched parts stay the same objects.

const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const keysOf = (...tables) => [...new Set(tables.flatMap((table) => Object.keys(table ?? {})))];

export function same(one, other) {
  if (one === other) return true;
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return false;
  return keysOf(one, other).every((key) => same(one[key], other[key]));
}

export function valueAt(data, path) {
  return path.reduce((inner, key) => inner?.[key], data);
}

/** `undefined` takes the key away. */
export function withValue(data, [key, ...rest], value) {
  const inner = rest.length ? withValue(data?.[key], rest, value) : value;
  if (Array.isArray(data)) return data.with(key, inner);
  const table = { ...data, [key]: inner };
  if (inner === undefined) delete table[key];
  return table;
}

export function changedKeys(before, after) {
  return keysOf(after).filter((key) => !same(before[key], after[key]));
}

/** Both sides' changes to `base`. Where both changed one text or list, `mine` stands. */
export function merged(base, mine, theirs) {
  if (same(base, mine)) return theirs;
  if (same(base, theirs) || !isTable(mine) || !isTable(theirs)) return mine;
  const pairs = keysOf(theirs, mine).map((key) => [key, merged(base?.[key], mine[key], theirs[key])]);
  return Object.fromEntries(pairs.filter(([, value]) => value !== undefined));
}
