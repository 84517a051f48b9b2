// A sandboxed frame or a privacy setting makes every use of localStorage throw, and a full one every write.

export function load(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(`bailout.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** Returns whether it worked. */
export function store(key: string, value: unknown): boolean {
  try {
    localStorage.setItem(`bailout.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** What was stored or shared may be anything. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" ? { ...value } : {};
}
