const MAX_MESSAGE_CHARACTERS = 2000;

/** `toLocaleString` would make a formatter for each number. */
export const withCommas = new Intl.NumberFormat("en").format;

export function count(number: number, noun: string): string {
  return `${withCommas(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function megabytes(bytes: number): string {
  return `${bytes / 2 ** 20} MB`;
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

/** A deopt's reason where there is little room. */
export function shortReason(reason: string): string {
  return reason.replace(/^Insufficient type feedback.*/, "no feedback");
}

/** Marks a text as code for `Prose`, even one that has backticks of its own. */
export function code(text: string): string {
  return text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``;
}

export function hexOffset(pc: number): string {
  return pc.toString(16).padStart(4, "0");
}

export function spacedBytes(hex: string): string {
  return hex.replace(/(..)(?=.)/g, "$1 ");
}

export function classes(...names: (string | false | null | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}
