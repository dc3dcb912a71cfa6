import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const git = (...args) => execFileSync("git", args, { cwd: ROOT, encoding: "utf8" }).trim().split("\n");
const pages = git("ls-files", "*.md", ":!terraform/docs");
const proseOf = (page) => readFileSync(join(ROOT, page), "utf8").replace(/^ *```.*?^ *```/gms, "");

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)/g)].map(([, path, anchor]) => ({
    page,
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));

test("every link leads to a file and a heading that exist", () => {
  const broken = pages
    .flatMap(linksOf)
    .filter(({ target, anchor }) => !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor)));
  expect(broken.map(({ page, target, anchor }) => `${page}: ${target}#${anchor}`)).toEqual([]);
});

test("the manual's contents list every page", () => {
  const listed = linksOf("docs/README.md").map(({ target }) => target);
  expect(pages.filter((page) => /^docs\/\w+\//.test(page) && !listed.includes(page))).toEqual([]);
});

test("each page that a message or a comment names exists", () => {
  const named = git("grep", "-hoE", '(^| |`|")docs/[a-z/-]+\\.md', "--", ":!tests/release");
  expect(named.map((path) => path.replace(/^[ `"]/, "")).filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});
