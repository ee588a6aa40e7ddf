// Drives the panel that measures each save.

export class MeasuringPanel {
  constructor(page) {
    this.page = page;
    this.root = page.locator("#measuring");
  }

  /** Waits for a finished measurement whose first line has this text, and returns all that it says. */
  async says(text) {
    const findings = this.root.locator('.findings[aria-busy="false"]', { hasText: text });
    await findings.waitFor({ timeout: 120_000 });
    return findings.textContent();
  }

  press(name) {
    return this.root.getByRole("button", { name, exact: true }).click();
  }

  choose(list, label) {
    return this.root.getByLabel(list).selectOption({ label });
  }

  watchWorst() {
    return this.root.getByLabel("Seeds that got worse").getByRole("button").first().click();
  }

  chart() {
    return this.root.locator(".version-chart button").evaluateAll((points) => points.map(({ title }) => title));
  }
}
