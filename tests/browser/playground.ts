import { expect, type Locator, type Page } from "@playwright/test";

/** The page, in the words of someone who uses it. */
export class Playground {
  readonly picker: Locator;
  readonly warning: Locator;
  readonly editor: Locator;
  readonly files: Locator;
  readonly shownFile: Locator;
  readonly verdict: Locator;
  readonly panel: Locator;
  readonly headline: Locator;
  readonly output: Locator;
  readonly listing: Locator;
  /** The deopts that fired, as the source marks them. */
  readonly fired: Locator;

  constructor(
    readonly page: Page,
    readonly site: string,
  ) {
    this.picker = page.getByLabel("Lesson or draft");
    this.warning = page.getByRole("alert");
    this.editor = page.getByRole("textbox", { name: "JavaScript source" });
    this.files = page.getByRole("tablist", { name: "Files" }).getByRole("tab");
    this.shownFile = page.getByRole("tablist", { name: "Files" }).getByRole("tab", { selected: true });
    this.verdict = page.getByRole("status", { name: "Verdict" });
    this.panel = page.getByRole("tabpanel");
    this.headline = this.panel.getByRole("heading", { level: 2 });
    this.output = page.getByRole("log", { name: "Output" });
    this.listing = this.panel.getByRole("listbox");
    this.fired = page.locator(".chip.fired");
  }

  async open(suffix = "") {
    await this.load(suffix);
    await this.settled();
  }

  /** Loads the page afresh, without waiting for its run. */
  async load(suffix: string) {
    const address = new URL(suffix, this.site);
    // An address that differs only in its fragment would not load anything.
    if (address.href.split("#")[0] === this.page.url().split("#")[0])
      address.searchParams.append("again", "");
    await this.page.goto(address.href);
  }

  /** Replaces the source with a file's. */
  async upload(name: string, content: string | Buffer) {
    const file = { name, mimeType: "text/javascript", buffer: Buffer.from(content) };
    await this.page.locator("input[type=file]").setInputFiles(file);
  }

  /** Drops files on the half of the page that opens them, or on the half that adds them. */
  async drop(purpose: "open" | "add", files: Record<string, string>) {
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
      return transfer;
    }, files);
    await this.editor.dispatchEvent("drop", { dataTransfer, clientX: purpose === "open" ? 100 : 1300 });
  }

  async addFile(name: string) {
    await this.click("Add a file");
    await this.enterName(name);
  }

  async rename(name: string) {
    await this.click("Rename");
    await this.enterName(name);
  }

  private async enterName(name: string) {
    await this.page.getByLabel("File name").fill(name);
    await this.page.keyboard.press("Enter");
  }

  async settled() {
    await expect(this.verdict).toHaveAttribute("aria-busy", "false");
  }

  /** Replaces the source, without waiting for its run. */
  async type(source: string) {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(source);
  }

  async run(source: string) {
    await this.type(source);
    await this.settled();
  }

  async click(name: string | RegExp) {
    await this.page.getByRole("button", { name, exact: true }).click();
  }

  async tab(name: string) {
    await this.page.getByRole("tab", { name, exact: true }).click();
    await this.settled();
  }

  /** Flips a switch in the Optimizer menu. */
  async toggle(name: string) {
    await this.click(/^Optimizer/);
    await this.page.getByRole("dialog").getByText(name, { exact: true }).click();
    await this.page.keyboard.press("Escape");
    await this.settled();
  }

  /** Chooses a lesson or a draft from the picker, by a part of its label. */
  async choose(text: string) {
    await this.picker.selectOption(
      await this.picker.getByRole("option", { name: text }).getAttribute("value"),
    );
  }

  async fileMenu(command: string) {
    await this.click("File");
    await this.click(command);
  }

  async share(): Promise<string> {
    await this.click("Share");
    await expect(this.page.getByText("Link copied")).toBeVisible();
    await this.page.keyboard.press("Escape");
    return this.clipboard();
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** The cells of a variable's row: location, type, bits, value, check. */
  cells(variable: string): Locator {
    const header = this.page.getByRole("rowheader", { name: variable, exact: true });
    return this.panel.getByRole("row").filter({ has: header }).getByRole("cell");
  }

  async printed(): Promise<string> {
    return (await this.output.locator("pre").allTextContents()).join("");
  }

  /** The editor's text, without the labels drawn into it. */
  source(): Promise<string> {
    return this.editor.evaluate((editor) => {
      const copy = editor.cloneNode(true) as HTMLElement;
      for (const label of copy.querySelectorAll(".chips, .cm-placeholder")) label.remove();
      return [...copy.querySelectorAll(".cm-line")].map((line) => line.textContent).join("\n");
    });
  }
}
