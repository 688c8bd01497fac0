// The picture behind the canvas: a camera's, for mixed reality, or an image or a video.

import { element, part, picture, sleep } from "./dom.js";
import { reason } from "./text.js";

const VIDEO = /\.(mp4|m4v|mov|webm|ogv)$/i;
const RETRY_SECONDS = 2;

export class Backdrop {
  isShown = false;
  /** @type {MediaStream | undefined} */
  #stream;
  /** Counts the changes, so that one which was slow to load can tell that it is out of date. */
  #turn = 0;
  #wanted;

  /** @param {string | undefined} wanted A part of the name of the camera to use. */
  constructor(wanted) {
    this.#wanted = wanted;
  }

  clear() {
    this.#turn++;
    this.isShown = false;
    for (const track of this.#stream?.getTracks() ?? []) track.stop();
    part("backdrop").replaceChildren();
  }

  /** @type {(url: string, name: string) => Promise<void>} */
  async show(url, name) {
    const turn = ++this.#turn;
    const { made, ready } = picture(VIDEO.test(url) ? "video" : "img", url, name);
    await ready;
    if (turn === this.#turn) await this.#put(made);
  }

  async showCamera() {
    const turn = ++this.#turn;
    const stream = await this.#open().catch((cause) => {
      throw new Error(`the camera cannot be opened: ${reason(cause)}`, { cause });
    });
    if (turn !== this.#turn) return stream.getTracks().forEach((track) => track.stop());
    const shown = this.#put(
      Object.assign(element("video", ""), { srcObject: stream, playsInline: true }),
    );
    this.#stream = stream;
    stream.getVideoTracks()[0].onended = () => this.#waitForCamera();
    await shown;
  }

  /** A camera that was unplugged is tried until it is back. */
  async #waitForCamera() {
    const turn = this.#turn;
    await sleep(RETRY_SECONDS);
    if (turn !== this.#turn) return;
    await this.showCamera().catch(() => turn + 1 === this.#turn && void this.#waitForCamera());
  }

  async #open() {
    const devices = navigator.mediaDevices;
    if (!devices) throw new Error("a browser offers it only to pages on localhost or HTTPS");
    const size = { width: { ideal: 1920 }, height: { ideal: 1080 } };
    const first = await devices.getUserMedia({ video: { ...size, facingMode: "environment" } });
    const wanted = this.#wanted?.toLowerCase();
    if (!wanted) return first;
    // Cameras have names only once one has been allowed.
    const cameras = (await devices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
    first.getTracks().forEach((track) => track.stop());
    const chosen = cameras.find(({ label }) => label.toLowerCase().includes(wanted));
    if (!chosen)
      throw new Error(
        `none is named ${this.#wanted}, among ${cameras.map(({ label }) => label).join(", ")}`,
      );
    return devices.getUserMedia({ video: { ...size, deviceId: { exact: chosen.deviceId } } });
  }

  /** @param {HTMLElement} made */
  async #put(made) {
    this.clear();
    this.isShown = true;
    part("backdrop").append(made);
    if (made instanceof HTMLVideoElement)
      await Object.assign(made, { muted: true, loop: true }).play();
  }
}
