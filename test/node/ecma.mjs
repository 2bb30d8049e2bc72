// Answers questions, read as JSON from stdin, about patterns and formats.
import { readFileSync } from "node:fs";
import Ajv from "ajv";
import addFormats from "ajv-formats";

const ajv = addFormats(new Ajv(), { mode: "full" });

function checker({ pattern, format }) {
  if (format) return ajv.compile({ type: "string", format });
  try {
    // V8's own search can start between the halves of a surrogate pair, and
    // then misjudges \B and [^a]$. This is the search that ECMA-262 specifies.
    const regexp = new RegExp(`^[^]*?(?:${new RegExp(pattern, "u").source})`, "u");
    return (text) => regexp.test(text);
  } catch {
    return null;
  }
}

const answers = JSON.parse(readFileSync(0, "utf8")).map((question) => {
  const check = checker(question);
  return check && question.texts.map((text) => check(text));
});
process.stdout.write(JSON.stringify(answers));
