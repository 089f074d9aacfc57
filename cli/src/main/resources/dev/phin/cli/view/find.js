/* global byId, count */
/* exported Finder */

/** The search field. It counts the matches in one column, and steps through them. */
class Finder {
  constructor() {
    this.field = byId("find");
    this.field.addEventListener("input", () => this.search());
    this.field.addEventListener("keydown", event => {
      if (event.key === "Enter") this.step(event.shiftKey ? -1 : 1);
    });
  }

  follow(listing) {
    this.listing?.markFound([]);
    this.listing = listing;
    this.search();
  }

  search() {
    const text = this.field.value.toLowerCase();
    this.matches = text ? this.listing.rows.filter(row => row.text.toLowerCase().includes(text)) : [];
    this.index = -1;
    this.listing.markFound(this.matches);
    this.field.classList.toggle("missing", !!text && !this.matches.length);
    byId("found").textContent = text && count(this.matches.length, "match", "matches");
  }

  step(direction) {
    if (!this.matches.length) return;
    this.index = (Math.max(this.index, direction < 0 ? 0 : -1) + direction + this.matches.length) % this.matches.length;
    byId("found").textContent = `${this.index + 1} of ${this.matches.length}`;
    this.listing.moveCursor(this.matches[this.index].index);
  }
}
