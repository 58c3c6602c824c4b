// Runs before a page's own scripts. No event tells of a timer, yet a page that waits for a pause in typing has
// not finished with an action until that timer has run.
(() => {
  const longestAwaited = 500;
  const { setTimeout: set, clearTimeout: clear } = window;
  const pending = new Map();
  const end = (id) => {
    pending.get(id)?.forEach((wake) => wake());
    pending.delete(id);
  };

  window.setTimeout = function setTimeout(work, delay, ...given) {
    if (typeof work !== "function" || delay > longestAwaited) return set(work, delay, ...given);
    const id = set(() => {
      try {
        work.apply(window, given);
      } finally {
        end(id);
      }
    }, delay);
    pending.set(id, []);
    return id;
  };
  for (const name of ["clearTimeout", "clearInterval"]) {
    window[name] = (id) => {
      clear(id);
      end(id);
    };
  }
  Object.defineProperty(window, Symbol.for("envstudio.timers"), {
    value: () => Promise.all([...pending.values()].map((waiting) => new Promise((wake) => waiting.push(wake)))),
  });
})();
