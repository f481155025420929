// Builds the .vsix: the bundled client, the server's wheel, the licence and the page.

import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import process from "node:process";

import { createVSIX } from "@vscode/vsce";
import { buildSync } from "esbuild";

const python = ["python3", "python", "py"].find(
  (name) => spawnSync(name, ["-m", "pip", "--version"]).status === 0,
);
if (python === undefined) {
  process.stderr.write("Packaging needs a Python that has pip on the PATH.\n");
  process.exit(1);
}

rmSync("dist", { recursive: true, force: true });
buildSync({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
});
// The wheel is pure Python, so an older Python can build it.
const pipWheel = ["-m", "pip", "wheel", "--no-deps", "--ignore-requires-python"];
execFileSync(python, [...pipWheel, "--wheel-dir", "dist", ".."], { stdio: "inherit" });
copyFileSync("../LICENSE", "dist/LICENSE.txt");

// The pictures live with the docs. The page and the walkthrough use the copies in the package.
const page = readFileSync("README.md", "utf8").replace(/\.\.\/docs\/images\/([\w.-]+)/g, (file, name) => {
  copyFileSync(file, `dist/${name}`);
  return `dist/${name}`;
});
writeFileSync("dist/README.md", page);

await createVSIX({
  packagePath: process.argv[2],
  readmePath: "dist/README.md",
  rewriteRelativeLinks: false,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
