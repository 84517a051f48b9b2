const context = document.createElement("canvas").getContext("2d");
let currentFont = "";

/** In pixels, without a layout of the page. */
export function textWidth(text: string, pixels: number, family = "system-ui, sans-serif"): number {
  const font = `${pixels}px ${family}`;
  if (context && font !== currentFont) context.font = font;
  currentFont = font;
  return Math.ceil(context?.measureText(text).width ?? 0);
}
