// Written by build/engine-facts.ts.
declare module "virtual:engine-facts" {
  export const limits: import("bailout").Limits;
  /** The size of the wasm. A server that compresses it tells only the compressed size. */
  export const engineBytes: number;
}
