// Drives the panel that measures each save.

export class MeasuringPanel {
  constructor(page) {
    this.page = page;
    this.root = page.locator("#measuring");
  }

  /** Waits for a finished measurement whose first line has this text, and returns all that it says. */
  async says(text) {
    const findings = this.root.locator('.findings[aria-busy="false"]', { hasText: text });
    await findings.waitFor({ timeout: 90_000 }).catch(async () => {
      throw new Error(`The panel never said ${text}. It says: ${await this.root.locator(".findings").textContent()}`);
    });
    return findings.textContent();
  }

  press(name) {
    return this.root.getByRole("button", { name, exact: true }).click();
  }

  /** @param option A label, or `{ value }`. */
  choose(list, option) {
    return this.root.getByLabel(list).selectOption(option.value ? option : { label: option });
  }

  watchWorst() {
    return this.root.getByLabel("Seeds that got worse").getByRole("button").first().click();
  }

  chart() {
    return this.root.locator(".version-chart button").evaluateAll((points) => points.map(({ title }) => title));
  }
}
