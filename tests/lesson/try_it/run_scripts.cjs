// Loads the shipped DOM-free scripts as a page would, then applies the function whose source is
// the first argument to each list of arguments in the JSON on standard input.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");

const SCRIPTS = {
  explorer: ["arithmetic", "marks", "entries", "workload"],
  scores: ["rows", "tally", "cases", "axis", "findings", "command"],
};
for (const [folder, names] of Object.entries(SCRIPTS)) {
  for (const name of names) {
    const filename = path.join(__dirname, "../../../docs/assets/js", folder, `${name}.js`);
    vm.runInThisContext(fs.readFileSync(filename, "utf8"), { filename });
  }
}

const apply = vm.runInThisContext(process.argv[2]);
const calls = JSON.parse(fs.readFileSync(0, "utf8"));
// JSON would turn NaN and infinity into null, which means "undefined" here.
const keepBroken = (_, value) =>
  typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
Promise.all(calls.map((call) => apply(...call))).then((results) =>
  process.stdout.write(JSON.stringify(results, keepBroken)),
);
