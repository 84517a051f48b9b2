// A sandboxed frame or a privacy setting makes every use of a storage throw, and a full one every write.

type Area = "localStorage" | "sessionStorage";

export function load(key: string, area: Area = "localStorage"): unknown {
  try {
    return JSON.parse(window[area].getItem(`bailout.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** Returns whether it worked. */
export function store(key: string, value: unknown, area: Area = "localStorage"): boolean {
  try {
    window[area].setItem(`bailout.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** What was stored or shared may be anything. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" ? { ...value } : {};
}
