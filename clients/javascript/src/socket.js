// A WebSocket that is opened again whenever it closes or goes silent.

/** The show speaks at least once a second. */
const SILENCE_MS = 5000;
/** In fact it speaks twice a second, and by now its standby has taken over. */
const STANDBY_SILENCE_MS = 1200;
/** The wait before trying again is random, so that a room of clients does not come back as one. */
const RETRY_MS = [100, 300];
/** With more than this unsent, messages that may be lost are dropped. */
const CONGESTED_BYTES = 1 << 20;

export class Socket {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {ReturnType<typeof setTimeout> | undefined} Gives up the socket, or opens the next. */
  #timer;
  #open;
  #urls;
  /** Which of them is being tried. */
  #turn = 0;
  /** How many sockets have broken since one last worked. Each round of them ends in a wait. */
  #broken = 0;

  /**
   * @param {URL[]} urls Those of an engine and its standbys, which are tried in turn.
   * @param {{onOpen?: () => void, onMessage: (message: any) => void}} handlers
   */
  constructor(urls, { onOpen, onMessage }) {
    this.#urls = urls;
    this.#open = () => {
      const socket = (this.#socket = new WebSocket(urls[this.#turn]));
      this.#expect();
      socket.onopen = () => onOpen?.();
      socket.onclose = socket.onerror = () => this.reopen();
      socket.onmessage = (event) => {
        this.#expect();
        const message = JSON.parse(event.data);
        if (!message.goodbye) this.#broken = 0;
        onMessage(message);
      };
    };
    this.#open();
  }

  get isCongested() {
    return (this.#socket?.bufferedAmount ?? 0) > CONGESTED_BYTES;
  }

  /** @param {string} json It is lost if the socket is not open. */
  send(json) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(json);
  }

  reopen() {
    this.close();
    this.#turn = (this.#turn + 1) % this.#urls.length;
    const [least, most] = ++this.#broken % this.#urls.length === 0 ? RETRY_MS : [0, 0];
    this.#timer = setTimeout(this.#open, least + Math.random() * (most - least));
  }

  close() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = undefined;
    if (!socket) return;
    socket.onopen = socket.onclose = socket.onerror = socket.onmessage = null;
    socket.close();
  }

  #expect() {
    clearTimeout(this.#timer);
    const silence = this.#urls.length > 1 ? STANDBY_SILENCE_MS : SILENCE_MS;
    this.#timer = setTimeout(() => this.reopen(), silence);
  }
}
