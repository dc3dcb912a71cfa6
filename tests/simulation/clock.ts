// Virtual time. The product's timers come through the globals, and the model's through `after`.
const { setTimeout, clearTimeout, setImmediate, Date: RealDate } = globalThis;
const performanceNow = performance.now;

/** The product's pauses between polls are this long at most, and its deadlines are longer. */
const LONGEST_PAUSE_MS = 1000;
/** Node runs every pending promise between two immediates, and a batch of them costs one system call. */
const BATCH = 128;

export class Clock {
  now = 0;
  /** The product's own, which die with the daemon. */
  timers = new Set();
  #queue = [];
  #stirredAt = 0;
  #stopped = false;

  after(ms, fire) {
    const timer = { at: this.now + Math.round(ms), fire };
    let [low, high] = [0, this.#queue.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#queue[middle].at > timer.at) low = middle + 1;
      else high = middle;
    }
    this.#queue.splice(low, 0, timer);
    return timer;
  }

  cancel(timer) {
    const index = this.#queue.indexOf(timer);
    if (index >= 0) this.#queue.splice(index, 1);
    this.timers.delete(timer);
  }

  sleep(ms) {
    return new Promise((resolve) => this.after(ms, resolve));
  }

  /** Something has happened, so polls are punctual again. */
  stir() {
    this.#stirredAt = this.now;
  }

  stop() {
    this.#stopped = true;
  }

  /** Fires timers in order until `work` has ended or `stop` is called. */
  async run(work) {
    globalThis.setTimeout = (fire, ms) => this.#setTimeout(fire, ms);
    globalThis.clearTimeout = (timer) => this.cancel(timer);
    const now = () => this.now;
    performance.now = now;
    globalThis.Date = class extends RealDate {
      static now = now;
      constructor(time = now()) {
        super(time);
      }
    };
    try {
      const working = work().finally(() => this.stop());
      const advancing = this.#advance();
      const [result] = await Promise.all([Promise.race([working, advancing]), advancing]);
      return result;
    } finally {
      Object.assign(globalThis, { setTimeout, clearTimeout, Date: RealDate });
      performance.now = performanceNow;
    }
  }

  /** A pause grows while nothing happens, so that a wait of minutes costs some twenty polls rather than thousands. */
  #setTimeout(fire, ms) {
    const late = ms <= LONGEST_PAUSE_MS ? Math.max(ms, (this.now - this.#stirredAt) / 2) : ms;
    const timer = this.after(late, () => {
      this.timers.delete(timer);
      fire();
    });
    timer.ms = ms;
    this.timers.add(timer);
    return timer;
  }

  #advance() {
    return new Promise((resolve, reject) => {
      const tick = (last) => {
        if (this.#stopped) return resolve();
        try {
          const timer = this.#queue.pop();
          this.now = timer.at;
          timer.fire();
          if (last) batch();
        } catch (error) {
          this.stop();
          reject(error);
        }
      };
      const batch = () => {
        for (let index = 1; index <= BATCH; index++) setImmediate(tick, index === BATCH);
      };
      batch();
    });
  }
}
