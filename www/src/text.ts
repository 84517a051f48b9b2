import type { Compilation, SourceRange } from "bailout";

const MAX_MESSAGE_CHARACTERS = 2000;

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function times(number: number): string {
  return ["never", "once", "twice"][number] ?? count(number, "time");
}

/** Turns one of the engine's messages into a sentence. */
export function sentence(message: string): string {
  return message.charAt(0).toUpperCase() + message.slice(1) + (/[.!?]$/.test(message) ? "" : ".");
}

/** A program can throw a string of any length. */
export function clipped(message: string): string {
  return message.length > MAX_MESSAGE_CHARACTERS ? `${message.slice(0, MAX_MESSAGE_CHARACTERS)}…` : message;
}

export function hexOffset(pc: number): string {
  return pc.toString(16).padStart(4, "0");
}

export function spacedBytes(hex: string): string {
  return hex.replace(/(..)(?=.)/g, "$1 ");
}

export function lineOf(range: SourceRange): string {
  return range.file === null ? "a built-in" : `line ${range.line}`;
}

export function compilationName({ function: name, id, osrEntry }: Compilation): string {
  return `${name}, compilation ${id}${osrEntry ? ` (OSR at ${lineOf(osrEntry)})` : ""}`;
}

export function classes(...names: (string | false | null | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}
