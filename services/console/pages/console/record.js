/** @param {import("./feed.js").Feed} feed */
export function record(feed) {
  return { draw() {}, takePath() { return feed; } };
}
