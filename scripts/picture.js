// Writes docs/demo.svg from a real run: a create, and the live view once a server is stopped. It needs tmux.
// Run it as `scripts/lab run node scripts/picture.js`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const [COLUMNS, ROWS] = [100, 20];
const CELL = { width: 7.8, height: 17 };
/** @type {Record<string, string>} */
const COLOURS = { 31: "#ff7b72", 32: "#7ee787" };
const folder = mkdtempSync("/tmp/demo-");
const env = { ...process.env, QUORATE_HOME: `${folder}/home`, KUBECONFIG: `${folder}/kubeconfig` };
/** @type {(program: string, ...args: string[]) => string} */
const run = (program, ...args) => execFileSync(program, args, { env, encoding: "utf8" });
/** @type {(...args: string[]) => string} */
const tmux = (...args) => run("tmux", "-u", "-S", `${folder}/tmux`, ...args);

/**
 * Types a command, and gives the screen once it shows `until`.
 * @type {(command: string, until: RegExp) => Promise<string[]>}
 */
async function type(command, until) {
  tmux("send-keys", command, "Enter");
  for (let tries = 0; tries < 120; tries++) {
    if (until.test(tmux("capture-pane", "-p"))) return tmux("capture-pane", "-pe").trimEnd().split("\n");
    await sleep(1000);
  }
  throw new Error(`${command} did not show ${until}:\n${tmux("capture-pane", "-p")}`);
}

/** @type {(line: string, row: number) => string} */
function textOf(line, row) {
  const [plain, ...styled] = line.replaceAll("&", "&amp;").replaceAll("<", "&lt;").split("\x1b[");
  const spans = styled.map((part) => {
    const [, code = "", text] = part.match(/^([\d;]*)m(.*)/) ?? [];
    return COLOURS[code] ? `<tspan fill="${COLOURS[code]}">${text}</tspan>` : text;
  });
  return `<text x="14" y="${row * CELL.height + 24}">${plain}${spans.join("")}</text>`;
}

tmux("new-session", "-d", "-x", String(COLUMNS), "-y", String(ROWS), "PS1='$ ' bash --norc");
try {
  await type("quorate create demo --servers 3", /Try: kubectl/);
  const before = await type("docker stop demo-server-1", /^demo-server-1\n\$/m);
  const live = await type("quorate status --watch", /Degraded, fault.*demo is Degraded/s);
  const lines = [...before.slice(0, -1), "$ quorate status --watch", ...live.slice(0, -1)];
  const shown = lines.join("\n").trimEnd().split("\n");
  const size = `width="${COLUMNS * CELL.width + 28}" height="${shown.length * CELL.height + 24}"`;
  const style = 'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="13" fill="#e6edf3"';
  const title = "<title>Quorate creates three servers, and one of them is stopped</title>";
  const body = [title, `<rect ${size} rx="8" fill="#161b22"/>`, ...shown.map(textOf)].join("\n");
  writeFileSync(
    new URL("../docs/demo.svg", import.meta.url),
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} ${style} xml:space="preserve" style="white-space: pre">\n${body}\n</svg>\n`,
  );
} finally {
  tmux("kill-server");
  run("quorate", "delete", "demo", "--yes");
  run("quorate", "daemon", "stop");
  rmSync(folder, { recursive: true });
}
