// Drives the editor in the page. Text goes in through the keyboard, as a person's would.

export class CodeEditor {
  constructor(game) {
    this.game = game;
    this.page = game.page;
  }

  static async open(game) {
    // After a reload the editor may have the keyboard already, and F4 would take it away.
    if (!(await game.read(() => document.activeElement.closest("#editor") !== null)))
      await game.page.keyboard.press("F4");
    await game.until(({ editor }) => editor()?.view.editor.hasTextFocus());
    return new CodeEditor(game);
  }

  /** Waits until the editor shows this file, named from the mods folder. */
  showing(file) {
    return this.game.until(({ editor }, path) => editor()?.view.editor.getModel()?.uri.path === `/${path}`, file);
  }

  text() {
    return this.game.read(({ editor }) => editor().view.editor.getValue());
  }

  /** Selects the first occurrence of some text. */
  select(text) {
    return this.game.read(({ editor }, wanted) => {
      const view = editor().view.editor;
      view.setSelection(view.getModel().findMatches(wanted, false, false, true, null, false)[0].range);
      view.focus();
    }, text);
  }

  async replace(old, text) {
    await this.select(old);
    await this.page.keyboard.insertText(text);
  }

  /** The text under each squiggle that is on the screen. */
  errors() {
    return this.game.read(({ editor }) => {
      const model = editor().view.editor.getModel();
      const squiggles = model
        .getAllDecorations()
        .filter(({ options }) => /squiggly-(error|warning)/.test(options.className));
      return squiggles.map(({ range }) => model.getValueInRange(range));
    });
  }

  /** The text that is shown beside the lines. */
  notes() {
    return this.game.read(({ editor }) => {
      const all = editor().view.editor.getModel().getAllDecorations();
      return all.map(({ options }) => options.after?.content ?? "").join("");
    });
  }

  press(name) {
    return this.page
      .locator("dialog:last-of-type, body:not(:has(dialog)) #editor")
      .getByRole("button", { name, exact: true })
      .click();
  }

  /** Answers the open dialog, and waits for it to close. */
  async answer(text, button) {
    await this.page.locator("#prompt").getByRole("textbox").fill(text);
    const prompt = await this.page.locator("#prompt").elementHandle();
    await this.press(button);
    await prompt.waitForElementState("hidden");
  }

  choose(command) {
    return this.page.getByLabel("More").selectOption({ label: command });
  }

  /** Opens the versions of a deleted mod, and restores the last. */
  async bringBack(id) {
    await this.press("Versions");
    await this.page.getByLabel("Deleted mods").selectOption(id);
    await this.page.getByText("of a deleted mod").waitFor();
    await this.press("Restore");
  }

  /** The text of a file in one of a mod's versions. */
  textAt(id, number, path = "main.ts") {
    return this.game.read(async ({ editor }, at) => (await editor().parts.sources.textAt(at.id, at.number))[at.path], {
      id,
      number,
      path,
    });
  }

  save() {
    return this.page.keyboard.press("ControlOrMeta+s");
  }

  async saveAndWait() {
    await this.save();
    await this.game.until(({ editor }) => editor().workspace.current.unsaved.length === 0);
  }
}
